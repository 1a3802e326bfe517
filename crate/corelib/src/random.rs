//! `math.random`: Blackman and Vigna's xoshiro256**, seeded so that it gives real Lua's numbers.

use crate::heap::{Allocated, Table};
use crate::vm::{Builtin, Call, Error, Outcome, Vm};

const FUNCTIONS: &[Builtin] =
    &[Builtin::new("random", random), Builtin::new("randomseed", randomseed)];

struct Generator([u64; 4]);

impl Generator {
    fn new(first: i64, second: i64) -> Self {
        let mut generator = Self([first as u64, 0xff, second as u64, 0]);
        (0..16).for_each(|_| _ = generator.next());
        generator
    }

    #[inline]
    fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17), (d ^ b).rotate_left(45)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    /// A number up to `max`, with no bias: bits that give too much are drawn again.
    fn up_to(&mut self, max: u64, mut bits: u64) -> u64 {
        let mask = u64::MAX.unbounded_shr(max.leading_zeros());
        while bits & mask > max {
            bits = self.next();
        }
        bits & mask
    }
}

pub fn register(vm: &mut Vm, library: Table) -> Allocated<()> {
    let generator = Generator::new(vm.host.entropy() as i64, 0);
    let state = vm.heap.userdata(generator, 0)?;
    vm.register(library, FUNCTIONS, &[state.into()])
}

#[inline]
fn with_generator(call: Call, action: impl FnOnce(&mut Generator) -> Outcome) -> Outcome {
    let mut state = call.upvalue(0).as_userdata();
    let generator = state.as_mut().and_then(|state| state.data.downcast_mut());
    action(generator.ok_or_else(|| Error::message("the random generator was replaced"))?)
}

fn random(call: Call) -> Outcome {
    with_generator(call, |generator| {
        let bits = generator.next();
        let (low, high) = match call.count() {
            0 => return call.ret((bits >> 11) as i64 as f64 / (1_u64 << 53) as f64),
            1 => match call.integer(1)? {
                0 => return call.ret(bits as i64),
                high => (1, high),
            },
            2 => (call.integer(1)?, call.integer(2)?),
            _ => return Err(Error::message("wrong number of arguments")),
        };
        call.check(low <= high, 1, "interval is empty")?;
        call.ret(low.wrapping_add_unsigned(generator.up_to(high.abs_diff(low), bits)))
    })
}

fn randomseed(mut call: Call) -> Outcome {
    with_generator(call, |generator| {
        let (first, second) = match call.count() {
            0 => (call.host.entropy() as i64, generator.next() as i64),
            _ => (call.integer(1)?, call.integer_or(2, 0)?),
        };
        *generator = Generator::new(first, second);
        call.ret_all(&[first.into(), second.into()])
    })
}
