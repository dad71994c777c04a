//! Package unicode. The crates behind it are held at Unicode 15.0.0, which is Go's version.

mod case;
mod tables;

pub(crate) use case::{Case, fold, to_case};
use unicode_general_category::GeneralCategory::{self, *};

use crate::{Env, Native, natives, utf8};

const _: () = assert!(matches!(unicode_general_category::UNICODE_VERSION, (15, 0, 0)));
const _: () = assert!(matches!(unicode_case_mapping::UNICODE_VERSION, (15, 0, 0)));

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "IsControl" => |rune: i32| category(rune) == Control,
        "IsDigit" => |rune: i32| category(rune) == DecimalNumber,
        "IsLower" => |rune: i32| category(rune) == LowercaseLetter,
        "IsUpper" => |rune: i32| category(rune) == UppercaseLetter,
        "IsTitle" => |rune: i32| category(rune) == TitlecaseLetter,
        "IsLetter" => |rune: i32| class(rune) == Class::Letter,
        "IsMark" => |rune: i32| class(rune) == Class::Mark,
        "IsNumber" => |rune: i32| class(rune) == Class::Number,
        "IsPunct" => |rune: i32| class(rune) == Class::Punctuation,
        "IsSymbol" => |rune: i32| class(rune) == Class::Symbol,
        "IsSpace" => |rune: i32| utf8::char_of(rune).is_some_and(char::is_whitespace),
        "IsPrint" => is_print,
        "IsGraphic" => is_graphic,
        "ToUpper" => |rune: i32| map_rune(rune, |c| to_case(c, Case::Upper)),
        "ToLower" => |rune: i32| map_rune(rune, |c| to_case(c, Case::Lower)),
        "ToTitle" => |rune: i32| map_rune(rune, |c| to_case(c, Case::Title)),
        "SimpleFold" => |rune: i32| map_rune(rune, case::next_in_orbit),
        "caseRanges" => case::ranges,
        "newTable" => tables::new_table,
    )
}

fn map_rune(rune: i32, map: impl FnOnce(char) -> char) -> i32 {
    utf8::char_of(rune).map_or(rune, |c| map(c) as i32)
}

fn category(rune: i32) -> GeneralCategory {
    utf8::char_of(rune).map_or(Unassigned, unicode_general_category::get_general_category)
}

#[derive(PartialEq, Eq)]
enum Class {
    Letter,
    Mark,
    Number,
    Punctuation,
    Symbol,
    Invisible,
}

fn class(rune: i32) -> Class {
    match category(rune) {
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter => Class::Letter,
        NonspacingMark | SpacingMark | EnclosingMark => Class::Mark,
        DecimalNumber | LetterNumber | OtherNumber => Class::Number,
        ConnectorPunctuation | DashPunctuation | OpenPunctuation | ClosePunctuation | InitialPunctuation
        | FinalPunctuation | OtherPunctuation => Class::Punctuation,
        MathSymbol | CurrencySymbol | ModifierSymbol | OtherSymbol => Class::Symbol,
        _ => Class::Invisible,
    }
}

pub(crate) fn is_print(rune: i32) -> bool {
    (0x20..0x7F).contains(&rune) || class(rune) != Class::Invisible
}

pub(crate) fn is_graphic(rune: i32) -> bool {
    is_print(rune) || category(rune) == SpaceSeparator
}
