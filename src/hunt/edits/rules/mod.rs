//! The shapes of code for which there is an edit. `tests/cli/edits` has a program for each, and for each refusal.

mod branch;
mod by_value;
mod capacity;
mod formatting;
mod hoisting;
mod library;
mod reuse;
mod text;

use super::draft::Draft;
use super::place::Place;

type Rule = fn(&Place) -> Option<Draft>;

/// A group is tried only if no earlier one has given an edit. The later ones add more code, or ask more of the user.
pub const BY_PREFERENCE: &[&[Rule]] = &[
    &[formatting::write_pieces, formatting::append_pieces],
    &[
        formatting::concatenate,
        formatting::build_in_buffer,
        text::stay_with_string,
        text::range_over_parts,
        text::cut,
        text::use_builder,
        text::fold_case,
        library::as_type,
        library::log_attrs,
        library::ask_if_enabled,
        library::append_binary,
        library::sort_func,
        library::pool_a_pointer,
        capacity::room_for_loop,
        capacity::size_hint,
        capacity::array_in_frame,
        hoisting::to_package,
        by_value::result,
        by_value::parameter,
        branch::copy_in_branch,
    ],
    &[
        hoisting::call_out_of_loop,
        hoisting::storage_out_of_loop,
        hoisting::reset_reader,
        formatting::print_through_pointer,
        capacity::room_in_frame,
    ],
    &[text::collect_in_frame, capacity::first_room, reuse::one_object, reuse::pool],
    &[reuse::slab],
];

/// From this group on, a change to the design may serve better than the edit. So the advice in words is kept beside it.
pub const FIRST_MAKESHIFT: usize = 3;
