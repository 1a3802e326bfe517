//! Library loops that run as plain code, and become a task only when they have to stop.

use super::tostring::to_text;
use crate::vm::{Call, Error, Flow, Outcome, Protection, Result};

/// How many bytes a loop may look at in one step.
pub const STRIDE: usize = 1 << 14;

/// How much output the host gets at once. It may take long over each byte.
pub const MAX_WRITE: usize = 1 << 18;

/// Why a loop has stopped. Unless it is done, it runs again after what it asks for.
pub enum Step {
    Done(Flow),
    /// A safe point, if the fuel has run out.
    Breathe,
    /// A call of the slot below this many arguments, which leaves one result.
    Call(usize),
    /// `tostring` of this slot, in place.
    Text(usize),
}

pub fn done(outcome: Outcome) -> Result<Step> {
    outcome.map(Step::Done)
}

#[inline(always)]
pub fn paced(call: Call, mut step: impl FnMut(Call) -> Result<Step> + 'static) -> Outcome {
    loop {
        match step(call)? {
            Step::Done(flow) => return Ok(flow),
            Step::Breathe if !call.spend(0) => {}
            request => return go_on(call, request, Box::new(step)),
        }
    }
}

fn go_on(call: Call, mut request: Step, mut step: Box<dyn FnMut(Call) -> Result<Step>>) -> Outcome {
    call.spawn(async move {
        loop {
            match request {
                Step::Done(flow) => return Ok(flow),
                Step::Breathe => call.breathe().await,
                Step::Call(count) => {
                    _ = call.call_protected(count, Some(1), Protection::None).await
                }
                Step::Text(slot) => call.set_slot(slot, to_text(call, call.slot(slot)).await?),
            }
            request = step(call)?;
        }
    })
}

/// Makes room for `count` results, and spends the fuel for them. `what` names them if they are too many.
#[inline]
pub fn reserve_results(mut call: Call, count: usize, what: &str) -> Result<()> {
    if !call.can_hold(count) {
        return Err(Error::message(["stack overflow (", what, ")"].concat()));
    }
    call.spend(count);
    call.reserve(count).map_err(Error::with_retry)
}
