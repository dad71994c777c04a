//! `--html`.

mod browser;
mod figures;
mod navigation;
mod trace;
mod views;

use browser::Browser;
use serde_json::{Value, json};

use crate::Scratch;

const HOSTILE: &str = r#"</script><!--<script><img src=x onerror="document.title='taken'">{data}"#;

fn project() -> Scratch {
    let main = format!(
        "package main

import (\"m/lib\"; \"runtime\")

func main() {{
	for i := range 2000 {{
		println(len(`é😀{HOSTILE}`) * (&lib.Node{{N: i}}).N * 0)
		node := lib.Node{{N: i}}
		lib.Keep(&node)
	}}
	runtime.GC()
	runtime.GC()
	lib.Keep(&make([]lib.Node, 100_000)[0])
}}
"
    );
    let lib = "package lib\n\ntype Node struct{ N int }\n\nvar last *Node\n\nfunc Keep(n *Node) { last = n }\n";
    let test = "package lib\n\nimport \"testing\"\n\nfunc TestKeep(*testing.T) { Keep(&Node{N: 12345}) }\n";
    Scratch::new(&[
        ("go.mod", "module m\n\ngo 1.26\n"),
        ("main.go", &main),
        ("lib/lib.go", lib),
        ("lib/lib_test.go", test),
    ])
}

/// The text of the element with this id, which has no markup in it.
fn embedded(html: &str, id: &str) -> Value {
    let rest = html.split_once(&format!("<script id=\"{id}\" type=\"application/json\">")).unwrap().1;
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn run_test_and_compare_write_a_page_that_needs_nothing_else() {
    let scratch = project();
    for (command, target, file, runs) in
        [("run", ".", "main.go", 1), ("test", "./lib", "lib/lib_test.go", 1), ("compare", ".", "main.go", 3)]
    {
        scratch.goesc(&[command, "--html=r.html", target]).says(0, &[]);
        let html = scratch.read("r.html");
        assert!(html.matches("</script").count() == 3 && !html.contains("<!--") && !html.contains("://"), "{command}");
        let page = &embedded(&html, "data");
        let lines: Vec<_> = scratch.read(file).split('\n').map(Value::from).collect();
        assert_eq!((&page["files"][file], page["runs"].as_array().unwrap().len()), (&json!(lines), runs));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_shows_source_as_text_and_explains_its_sites() {
    let scratch = project();
    scratch.goesc(&["compare", "--html=r.html", "."]).says(0, &[]);
    let mut page = Browser::open(&scratch);
    assert_eq!(page.value("[document.title, document.images.length]"), json!(["goesc: main.go", 0]));
    let source = scratch.read("main.go");
    assert_eq!(page.texts("#source .row:nth-child(7) > *"), ["2,000", "7", source.lines().nth(6).unwrap()]);
    assert_eq!(page.text("#source .stack"), "&lib.Node{N: i}");
    assert_eq!(page.texts("#chart circle").len(), 2);
    assert_eq!(page.texts("#view tbody .place")[0], "main.go:8:3");
    assert_eq!(page.texts("#detail .step"), ["node", "&node", "lib.Keep", "last"]);

    page.click("#detail li:last-child a", "");
    assert_eq!([page.text("#file :checked"), page.text("#source .target")], ["lib/lib.go", "last"]);
    page.click("#view th a", "bytes");
    assert_eq!(page.texts("#view tbody .place")[0], "main.go:13:16");
    page.click("#view tbody td", "");
    page.click("#source .stack", "");
    assert_eq!(
        page.text("#detail h2"),
        "&lib.Node{...} stays on the stack: no pointer to it outlives the call of main"
    );
    page.click("#modes a", "off");
    assert_eq!(page.text("#detail h2"), "&lib.Node{...}: escape analysis is off");

    page.click("#views a", "Live at exit");
    page.click("#view tbody td", "main.go:13");
    assert!(page.text("#detail h2").starts_with("make([]lib.Node, 100000)"));
    assert_eq!(page.text("#source .chosen .line-number"), "13");
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_line_is_folded_between_characters_and_opens_at_its_site() {
    let line = format!("func far() {{ println(\"{}\"); kept = new(int) }}", "😀".repeat(700));
    let main = "func main() {\n\tfor range 9 { kept = new(int) }\n\tcall()\n}";
    let source = format!("package main\r\nvar kept *int\r\nvar call = far\r\n {line}\r\n{main}\r\n");
    let scratch = Scratch::new(&[("main.go", &source)]);
    scratch.goesc(&["run", "--html=r.html", "main.go"]).says(0, &[]);
    let mut page = Browser::open(&scratch);
    let code = "#source .row:nth-child(4) .code";
    assert_eq!(page.text(code), format!(" func far() {{ println(\"{}… 233 more characters", "😀".repeat(488)));
    page.click("#source button", "more");
    assert_eq!(page.text(code), format!(" {line}"));

    page.reload();
    page.click("#view tbody td", "main.go:4");
    assert_eq!(page.text("#source .target"), "new(int)");
    assert!(page.sees("#source .target") && page.sees("#detail .step"));
    assert!(page.texts("#detail li .code")[0].starts_with("…😀"));
}
