pub async fn read_stdin(mut call: crate::vm::Call) -> crate::vm::Result<crate::heap::Str> {
    Ok(call.string("")?)
}
