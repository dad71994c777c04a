//! Drives Chromium with real clicks and keys, through its DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Scratch, words};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    last_id: u64,
    has_loaded: bool,
}

impl Browser {
    /// Opens `r.html` in a wide window.
    pub fn open(scratch: &Scratch) -> Self {
        // Chromium reads commands from descriptor 3, and answers on 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh"]);
        command.args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run"]);
        command.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
        // It won't start as root with its sandbox.
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", scratch.path("profile").display())).arg("about:blank");
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (answers, (sender, messages)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            answers
                .split(0)
                .map_while(Result::ok)
                .try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        let mut browser = Self { process, messages, session: None, last_id: 0, has_loaded: false };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser.resize(1400, 800);
        browser.load("Page.navigate", json!({"url": format!("file://{}", scratch.path("r.html").display())}));
        browser
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("Chromium answers");
        assert!(message["method"] != "Runtime.exceptionThrown" && message["error"].is_null(), "{message:#}");
        self.has_loaded |= message["method"] == "Page.loadEventFired";
        message
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut request = json!({"id": self.last_id, "method": method, "params": parameters});
        self.session.iter().for_each(|session| request["sessionId"] = session.clone());
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                return message["result"].take();
            }
        }
    }

    fn load(&mut self, method: &str, parameters: Value) {
        self.has_loaded = false;
        self.call(method, parameters);
        while !self.has_loaded {
            self.receive();
        }
    }

    /// The value of a JavaScript expression, once the page has been drawn. `all(selector)` lists elements.
    #[track_caller]
    pub fn value(&mut self, expression: &str) -> Value {
        let expression = format!(
            "(async (all) => {{ await new Promise(requestAnimationFrame); return {expression}; }})
             ((selector) => [...document.querySelectorAll(selector)])"
        );
        let request = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer:#}");
        answer["result"]["value"].take()
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.value(&format!("all({}).map((node) => node.textContent)", json!(selector))))
            .unwrap()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).concat()
    }

    /// Each row's cells, with a space between them.
    pub fn rows(&mut self, selector: &str) -> Vec<String> {
        let rows = format!(
            "all({}).map((row) => [...row.children].map((cell) => cell.textContent).join(' '))",
            json!(selector)
        );
        self.value(&rows).as_array().unwrap().iter().map(|row| words(row.as_str().unwrap())).collect()
    }

    /// Whether both top corners of the first match are in the window, and neither clipped nor covered.
    pub fn sees(&mut self, selector: &str) -> bool {
        let test = "(node) => { const box = node.getClientRects()[0];
            return [box.left + 2, box.right - 2].every((x) => node.contains(document.elementFromPoint(x, box.top + 4))); }";
        self.value(&format!("({test})(all({})[0])", json!(selector))) == true
    }

    /// Scrolls to the first match that has `text` in it, and clicks it with the mouse.
    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        let node = format!("all({}).find((node) => node.textContent.includes({}))", json!(selector), json!(text));
        self.value(&format!("{node}.scrollIntoView({{block: 'nearest'}})"));
        let middle = "(box) => [box.left + box.width / 2, box.top + box.height / 2]";
        let point = self.value(&format!("({middle})({node}.getClientRects()[0])"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, keys: &[&str]) {
        for &key in keys {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                _ => (0, ""),
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn darken(&mut self) {
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
        );
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    pub fn back(&mut self) {
        self.value("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })");
    }

    /// As if the reader had typed this end of the address.
    pub fn visit(&mut self, fragment: &str) {
        let change = format!("location.hash = {}", json!(fragment));
        self.value(&format!("new Promise((done) => {{ addEventListener('hashchange', () => done()); {change}; }})"));
    }
}

impl Drop for Browser {
    /// Chromium ends when its commands do, which is when `wait` closes the pipe.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
