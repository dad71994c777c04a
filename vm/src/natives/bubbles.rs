//! The natives of `internal/rt` that `testing/synctest` stands on.

use goesc_natives::{Native, natives};
use goesc_runtime::Address;

use crate::machine::Machine;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        // SAFETY: `RunBubble` passes its record, and keeps it until it has left.
        "enterBubble" => |machine: &mut Machine, record: Address| unsafe { machine.scheduler.enter_bubble(record) },
        "leaveBubble" => |machine: &mut Machine| machine.scheduler.leave_bubble(),
        "CurrentBubble" => |Machine { scheduler, .. }: &mut Machine| {
            scheduler.bubble(scheduler.running().bubble).map(|bubble| bubble.record).unwrap_or_default()
        },
        "bubbleIsQuiet" => |Machine { scheduler, .. }: &mut Machine| {
            scheduler.bubble(scheduler.running().bubble).is_some_and(|bubble| scheduler.is_quiet(bubble))
        },
        "serveBubbleTimers" => |machine: &mut Machine| machine.scheduler.serve_bubble_timers(&mut machine.env.heap.random),
    )
}
