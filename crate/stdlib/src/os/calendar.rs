//! Dates in the proleptic Gregorian calendar.

use crate::vm::{Host, TimeZone};

const DAY: i64 = 86_400;
const DAYS_IN_400_YEARS: i64 = 146_097;
/// C counts years from this one, in an `int`.
pub const BASE_YEAR: i64 = 1900;

pub struct Date {
    pub year: i64,
    /// These three count from 1.
    pub month: i64,
    pub day: i64,
    pub year_day: i64,
    /// 0 is Sunday.
    pub weekday: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    pub zone: TimeZone,
}

/// The first day of a month, counted from 1970. The month may be out of its range.
fn month_start(year: i64, month: i64) -> i64 {
    // With years that start in March, the leap day is the last.
    let (year, month) = (year + (month - 3).div_euclid(12), (month - 3).rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (month * 153 + 2) / 5 - 719_468
}

impl Date {
    /// `None` if C could not hold the year.
    pub fn at(time: i64, zone: TimeZone) -> Option<Self> {
        let local = time.checked_add(zone.offset.into())?;
        let (days, seconds) = (local.div_euclid(DAY), local.rem_euclid(DAY));
        let estimate = 1970 + (days * 400).div_euclid(DAYS_IN_400_YEARS);
        let year = (estimate - 1..=estimate + 1).rfind(|&year| month_start(year, 1) <= days)?;
        let year_day = days - month_start(year, 1) + 1;
        let earliest = year_day / 32 + 1;
        let month = earliest + i64::from(month_start(year, earliest + 1) <= days);
        i32::try_from(year - BASE_YEAR).ok().map(|_| Self {
            year,
            month,
            day: days - month_start(year, month) + 1,
            year_day,
            weekday: (days + 4).rem_euclid(7),
            hour: seconds / 3600,
            minute: seconds / 60 % 60,
            second: seconds % 60,
            zone,
        })
    }

    /// The year and the week of ISO 8601, where a week belongs to the year that has its Thursday.
    pub fn iso_week(&self) -> (i64, i64) {
        let thursday = month_start(self.year, 1) + self.year_day + 2 - (self.weekday + 6) % 7;
        let has_begun = |&year: &i64| month_start(year, 1) <= thursday;
        let year = (self.year..=self.year + 1).rfind(has_begun).unwrap_or(self.year - 1);
        (year, (thursday - month_start(year, 1)) / 7 + 1)
    }
}

/// The time at which local clocks show these fields, which may be out of their ranges, and its zone.
pub fn local_time(
    host: &mut dyn Host,
    [year, month, day, hour, minute, second]: [i64; 6],
    is_daylight_saving: Option<bool>,
) -> (i64, TimeZone) {
    let shown = (month_start(year, month) + day - 1) * DAY + hour * 3600 + minute * 60 + second;
    // Around a change of the clocks, one reading can have two times, or none.
    let zones = [shown - DAY, shown + DAY].map(|time| host.time_zone(time));
    let is_steady = zones[0].offset == zones[1].offset;
    let mut zone_at = |time: i64| if is_steady { zones[0].clone() } else { host.time_zone(time) };
    let time_in = |zone: &TimeZone| shown - i64::from(zone.offset);
    let zone = match is_daylight_saving {
        Some(wanted) => zones.iter().find(|zone| zone.is_daylight_saving == wanted),
        None => zones.iter().find(|zone| zone_at(time_in(zone)).offset == zone.offset),
    };
    let unmet = is_daylight_saving.map_or(0, |wanted| if wanted { -3600 } else { 3600 });
    let time = zone.map_or(time_in(&zones[0]) + unmet, time_in);
    (time, zone_at(time))
}
