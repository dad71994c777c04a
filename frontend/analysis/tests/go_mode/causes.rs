//! The reasons and paths that reports are built on.

use goesc_analysis::{Ending, EscapeMode, Exit, Holder, Options, Program, Sink};
use goesc_ir::{Placement, SiteId};

use crate::{analyse, without_inlining};

const SOURCE: &str = r#"package main

import "fmt"

type box struct{ p *int }

var kept *box

func keep(b *box)    { kept = b }
func forward(b *box) { keep(b) }

func result() *int {
	returned := 1
	return &returned
}

func main() {
	held, sent, local, printed := 1, 2, 3, 4
	forward(&box{&held})
	make(chan *int, 1) <- &sent
	p := &local
	fmt.Println(&printed)
	for {
		inner := *p
		p = &inner
		var large [1 << 20]byte
		large[0]++
		buffer := make([]int, 0, 2)
		buffer = append(buffer, 1)
		_ = make([]int, inner)
		text := ""
		text += "a"
	}
}
"#;

fn site(program: &Program, text: &str) -> SiteId {
    let sites = &program.ir().sites;
    let is_it = |&site: &SiteId| program.is_user_code(sites[site].written_in) && program.site_text(site) == text;
    sites.ids().find(is_it).unwrap_or_else(|| panic!("no site is called {text}"))
}

#[test]
fn each_site_has_its_reason() {
    analyse(SOURCE, without_inlining(0), |program| {
        for (text, reason) in [
            ("returned", "returned"),
            ("&box{...}", "passed to forward"),
            ("held", "held by an object that is passed to forward"),
            ("sent", "sent on a channel"),
            ("printed", "passed to fmt.Println"),
            ("local", "does not escape"),
            ("inner", "assigned to p, which outlives it"),
            ("text += \"a\"", "+= makes each new string on the heap"),
            ("make([]int, 0, 2)", "does not escape"),
            ("make([]int, inner)", "does not escape, but a size that isn't constant uses the heap past 32 bytes"),
            ("large", "too large for the stack"),
            ("make(chan *int, 1)", "channels are always on the heap"),
        ] {
            assert_eq!(program.site_reason(site(program, text)), reason, "{text}");
        }
    });
}

#[test]
fn a_cause_can_be_followed_into_callees() {
    analyse(SOURCE, without_inlining(0), |program| {
        let mut cause = program.cause(site(program, "held")).unwrap();
        let holders: Vec<_> = cause.hops.iter().map(|hop| hop.to).collect();
        assert_eq!(holders, [Holder::Storage(site(program, "&box{...}")), Holder::Heap]);
        let mut callees = Vec::new();
        while let Ending::Heap { exit: Exit::Callee { callee, index }, .. } = cause.ending {
            callees.push(program.ir().funcs[callee].name.clone());
            cause = program.parameter_cause(callee, index as usize, Sink::Heap).unwrap();
        }
        assert_eq!(callees, ["main.forward", "main.keep"]);
        let Ending::Heap { exit: Exit::Global(_), pos } = cause.ending else { panic!("it ends at {:?}", cause.ending) };
        assert_eq!(program.sources().location(pos).line, 9);
        assert!(program.cause(site(program, "local")).is_none());
    });
}

#[test]
fn with_the_analysis_off_gos_verdict_is_still_known() {
    analyse(SOURCE, Options { escape: EscapeMode::Off, ..without_inlining(0) }, |program| {
        for text in ["local", "append(buffer, 1)", "make([]int, 0, 2)"] {
            let site = site(program, text);
            assert_eq!(
                (program.ir().sites[site].placement, program.go_placement(site)),
                (Placement::Heap, Placement::Frame)
            );
            assert_eq!(program.site_reason(site), "escape analysis is off");
        }
    });
}
