//! `--html`.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Ran, Scratch};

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
        assert!(html.matches("</script").count() == 2 && !html.contains("<!--") && !html.contains("://"), "{command}");
        let page = &embedded(&html, "data")["page"];
        let lines: Vec<_> = scratch.read(file).split('\n').map(Value::from).collect();
        assert_eq!((&page["files"][file], page["runs"].as_array().unwrap().len()), (&json!(lines), runs));
    }
}

/// Opens the page with `probe.js` added, and returns what that saw.
fn browse(scratch: &Scratch) -> Value {
    let probe = format!("<script>{}</script></body>", include_str!("html/probe.js"));
    scratch.write("probed.html", &scratch.read("r.html").replace("</body>", &probe));
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync", "--dump-dom"]);
    // It won't start as root with its sandbox.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", scratch.path("profile").display())).arg(scratch.path("probed.html"));
    embedded(&Ran::of(chromium, "").stdout, "seen")
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_works_in_a_browser() {
    let scratch = project();
    scratch.goesc(&["compare", "--html=r.html", "."]).says(0, &[]);
    let seen = browse(&scratch);
    let line = scratch.read("main.go").lines().nth(6).unwrap().to_owned();
    let expected = json!({
        "title": "goesc: main.go",
        "images": 0,
        "line": ["2,000", "7", line],
        "onStack": "&lib.Node{N: i}",
        "collections": 2,
        "firstSite": "main.go:8",
        "path": ["node", "&node", "lib.Keep", "last"],
        "fileOfLastStep": "lib/lib.go",
        "firstByBytes": "main.go:13",
        "clicked": "&lib.Node{...} stays on the stack",
        "withAnalysisOff": "&lib.Node{...}: escape analysis is off",
    });
    assert_eq!(seen, expected);
}
