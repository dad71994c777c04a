use super::{Mode, Op};
use crate::interpret::Handler;

pub(crate) fn handlers(code: &[(Op, Mode)]) -> Vec<Handler> {
    code.iter().map(|&(op, mode)| op.handler(mode)).collect()
}
