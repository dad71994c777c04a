//! Getting about the page: by its address, by keyboard, in a narrow window, and in a long file.

use serde_json::json;

use super::{Browser, project};
use crate::Scratch;

/// A file of 9,000 lines with 1,500 sites. The first function's site makes most objects, and the last one's fewest.
fn long_file() -> Scratch {
    let function = |n| format!("//go:noinline\nfunc f{n}() {{\n\tn := {n}\n\tkept = &n\n}}\n\n");
    let functions: String = (0..1500).map(function).collect();
    let names: String = (0..1500).map(|n| format!("f{n}, ")).collect();
    let main = "func main() {\n\tfor i, f := range all {\n\t\tfor range 1500 - i { f() }\n\t}\n}\n";
    let source = format!("package main\n\nvar kept *int\n\n{functions}var all = [...]func(){{{names}}}\n\n{main}");
    let scratch = Scratch::new(&[("main.go", &source)]);
    scratch.goesc(&["run", "--html=r.html", "main.go"]).says(0, &[]);
    scratch
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_a_reload_and_back_lead_to_the_same_picture() {
    let scratch = project();
    scratch.goesc(&["compare", "--html=r.html", "."]).says(0, &[]);
    let mut page = Browser::open(&scratch);
    let picture = |page: &mut Browser| page.texts(".chosen, #file :checked, #detail h2, th[aria-sort]");
    let mut pictures = vec![picture(&mut page)];
    for (selector, text) in [
        ("#view tbody td", "main.go:13"),
        ("#detail ol a", "make"),
        ("#modes a", "off"),
        ("#view th a", "why"),
        ("#views a", "Differences"),
    ] {
        page.click(selector, text);
        let now = picture(&mut page);
        assert!(!pictures.contains(&now), "a click on {text} changes nothing");
        page.reload();
        assert_eq!(picture(&mut page), now);
        pictures.push(now);
    }
    for earlier in pictures.iter().rev().skip(1) {
        page.back();
        assert_eq!(&picture(&mut page), earlier);
    }

    page.value("all('#view tbody a')[1].focus()");
    assert_eq!(page.value("document.activeElement.hash"), "#site=main.go:13:16");
    page.visit("#site=main.go:13:16");
    assert_eq!(picture(&mut page), pictures[1]);
    page.visit("#site=gone.go:1&mode=x&view=y&step=99&file=constructor&sort=z&row=-1&zoom=1e9");
    assert_eq!(page.text("#detail h2"), "No site gone.go:1 ran with --escape=go.");
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_goes_from_a_row_to_its_path_and_keeps_its_place() {
    let scratch = long_file();
    let mut page = Browser::open(&scratch);
    page.click("#view th a", "site");
    page.press(&["Enter", "Enter"]);
    assert_eq!(page.text("th[aria-sort=ascending] :focus"), "site");
    page.press(&["Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "Enter"]);
    assert_eq!(page.text("#view .chosen :focus"), "main.go:19:2");
    // The button for more rows comes between.
    page.press(&["Tab", "Tab", "Tab", "Enter"]);
    assert_eq!(page.text("#detail .chosen :focus .step"), "&n");
    assert_eq!([page.text("#source .chosen .line-number"), page.text("#source .target")], ["20", "&n"]);

    page.click("#source .heap", "n");
    page.press(&["ArrowRight", "Enter"]);
    assert_eq!([page.text("#source .chosen :focus"), page.text("#view .chosen .place")], ["n", "main.go:13:2"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_choice_in_a_long_file_redraws_only_its_lines() {
    let scratch = long_file();
    let mut page = Browser::open(&scratch);
    page.value(
        "new MutationObserver((changes) => changes.forEach(({target}) => touched.add(target.closest('.row'))))
         .observe(all('#source')[0], {childList: true, subtree: true}), window.touched = new Set()",
    );
    page.click("#filter", "");
    page.type_text("main.go:9001:");
    assert_eq!(page.rows("#view tfoot tr"), ["1 8 B 1 row"]);
    page.click("#view tbody td", "");
    assert_eq!(page.value("[...touched].map((row) => row.children[1].textContent)"), json!(["7", "8", "9001", "9002"]));
    assert!(page.sees("#source .target"));
    page.reload();
    assert!(page.sees("#source .target") && page.sees("#view .chosen .line"));
}

#[test]
#[ignore = "needs Chromium"]
fn long_paths_leave_room_for_the_line_and_the_reason_at_any_width() {
    let folder = "internal/services/authentication/providers/enterprise/adapters";
    let lib = format!(
        "package adapters\n\nvar Kept *int\n\n//go:noinline\nfunc Make() {{\n\tn := 0\n{}\tKept = &n\n}}\n",
        "\n".repeat(90)
    );
    let main = format!("package main\n\nimport \"m/{folder}\"\n\nfunc main() {{ adapters.Make() }}\n");
    let file = format!("{folder}/a_file_whose_own_name_is_long_as_well_since_it_is_generated.go");
    let scratch = Scratch::new(&[("go.mod", "module m\n\ngo 1.26\n"), ("main.go", &main), (&file, &lib)]);
    scratch.goesc(&["run", "--html=r.html", "."]).says(0, &[]);
    let mut page = Browser::open(&scratch);
    for (width, height) in [(1400, 800), (1000, 700), (700, 500), (380, 600)] {
        page.resize(width, height);
        page.value("scrollTo(0, 0)");
        assert_eq!(page.text("#view tbody .line"), ":7:2");
        assert!(page.sees("#view tbody .line") && page.sees("#view tbody .wraps"), "{width}");
        assert_eq!(page.value("document.documentElement.scrollWidth <= innerWidth"), true, "{width}");
        for (step, line) in [("last", "98"), ("first", "7")] {
            page.click(&format!("#detail li:{step}-child a"), "");
            assert_eq!(page.text("#source .chosen .line-number"), line);
            assert!(page.sees("#source .target"), "{width}: the {step} step");
        }
    }
}
