//! The conversions of `os.date`: C99's, in the C locale.

use super::calendar::Date;
use crate::c_string;
use crate::vm::{Buffer, Error, Result};

const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Writes the first conversion or plain byte of a format, and gives the rest.
pub fn write_next<'a>(out: &mut Buffer, format: &'a [u8], date: &Date) -> Result<&'a [u8]> {
    let (letter, rest) = match format {
        [b'%', b'E', letter, rest @ ..] if b"cCxXyY".contains(letter) => (*letter, rest),
        [b'%', b'O', letter, rest @ ..] if b"deHImMSuUVwWy".contains(letter) => (*letter, rest),
        [b'%', letter, rest @ ..] => (*letter, rest),
        [b'%'] | [] => (0, format),
        [byte, rest @ ..] => return Ok(out.push(*byte).map(|()| rest)?),
    };
    if let Some(mut expansion) = expansion(letter) {
        while !expansion.is_empty() {
            expansion = write_next(out, expansion, date)?;
        }
        return Ok(rest);
    }
    let text = convert(letter, date).ok_or_else(|| {
        Error::argument(1, [b"invalid conversion specifier '", c_string(format), b"'"].concat())
    })?;
    out.extend(text.as_bytes())?;
    Ok(rest)
}

fn expansion(letter: u8) -> Option<&'static [u8]> {
    Some(match letter {
        b'c' => b"%a %b %e %T %Y",
        b'D' | b'x' => b"%m/%d/%y",
        b'F' => b"%Y-%m-%d",
        b'n' => b"\n",
        b'r' => b"%I:%M:%S %p",
        b'R' => b"%H:%M",
        b't' => b"\t",
        b'T' | b'X' => b"%H:%M:%S",
        _ => return None,
    })
}

fn convert(letter: u8, date: &Date) -> Option<String> {
    let (weekday, month) = (WEEKDAYS[date.weekday as usize], MONTHS[date.month as usize - 1]);
    let days_since_monday = (date.weekday + 6) % 7;
    let padded = |number: i64, width: usize| format!("{number:0width$}");
    Some(match letter {
        b'a' => weekday.get(..3).unwrap_or(weekday).into(),
        b'A' => weekday.into(),
        b'b' | b'h' => month.get(..3).unwrap_or(month).into(),
        b'B' => month.into(),
        b'C' => padded(date.year.div_euclid(100), 1),
        b'd' => padded(date.day, 2),
        b'e' => format!("{:2}", date.day),
        b'g' => padded(date.iso_week().0.rem_euclid(100), 2),
        b'G' => padded(date.iso_week().0, 1),
        b'H' => padded(date.hour, 2),
        b'I' => padded((date.hour + 11) % 12 + 1, 2),
        b'j' => padded(date.year_day, 3),
        b'm' => padded(date.month, 2),
        b'M' => padded(date.minute, 2),
        b'p' => if date.hour < 12 { "AM" } else { "PM" }.into(),
        b'S' => padded(date.second, 2),
        b'u' => padded(days_since_monday + 1, 1),
        b'U' => padded((date.year_day + 6 - date.weekday) / 7, 2),
        b'V' => padded(date.iso_week().1, 2),
        b'w' => padded(date.weekday, 1),
        b'W' => padded((date.year_day + 6 - days_since_monday) / 7, 2),
        b'y' => padded(date.year.rem_euclid(100), 2),
        b'Y' => padded(date.year, 1),
        b'Z' if !date.zone.name.is_empty() => date.zone.name.clone(),
        b'Z' if date.zone.offset == 0 => "UTC".into(),
        b'z' | b'Z' => {
            let minutes = i64::from(date.zone.offset / 60);
            format!("{:+05}", minutes / 60 * 100 + minutes % 60)
        }
        b'%' => "%".into(),
        _ => return None,
    })
}
