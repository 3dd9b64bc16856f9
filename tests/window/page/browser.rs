//! Chromium, driven over WebDriver. Needs `chromedriver` on the path.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::Folder;
use crate::real::Process;

pub struct Browser {
    session: String,
    _driver: Process,
}

impl Browser {
    /// Exports `game.p8` as a page, and opens that from disk.
    pub fn showing(folder: &Folder, is_phone: bool) -> Browser {
        let mut export = Command::new(env!("CARGO_BIN_EXE_cartwright"));
        export.args(["export", "game.p8", "game.html", "--home", "home"]);
        assert!(export.current_dir(folder.at("")).status().unwrap().success());

        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = Process(driver.expect("chromedriver is installed"));
        let mut lines =
            BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        let session = format!("http://127.0.0.1:{}/session", port.expect("chromedriver starts"));

        let mut flags =
            vec!["--headless", "--disable-gpu", "--disable-quic", "--disable-component-update"];
        // Chromium refuses its sandbox to root.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
        flags.extend(is_root.then_some("--no-sandbox"));
        let mut options = json!({ "args": flags });
        if is_phone {
            options["mobileEmulation"] =
                json!({"deviceMetrics": {"width": 390, "height": 800, "touch": true}});
        }
        let wanted = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}});
        let id = post(&session, &wanted)["sessionId"].take();
        let browser =
            Browser { session: format!("{session}/{}", id.as_str().unwrap()), _driver: driver };
        browser.call("url", json!({"url": format!("file://{}", folder.at("game.html").display())}));
        browser
    }

    pub fn call(&self, command: &str, body: Value) -> Value {
        post(&format!("{}/{command}", self.session), &body)
    }

    /// The body of an async function.
    pub fn run(&self, script: &str) -> Value {
        let script = format!("return (async () => {{ {script} }})()");
        self.call("execute/sync", json!({"script": script, "args": []}))
    }

    /// `action` is `keyDown` or `keyUp`.
    pub fn key(&self, action: &str, key: &str) {
        let keyboard =
            json!({"type": "key", "id": "keys", "actions": [{"type": action, "value": key}]});
        self.call("actions", json!({"actions": [keyboard]}));
    }

    /// `pointer` is `mouse` or `touch`, and `across` counts from the element's middle.
    pub fn tap(&self, pointer: &str, selector: &str, across: i32) {
        let origin = self.call("element", json!({"using": "css selector", "value": selector}));
        let steps = json!([
            {"type": "pointerMove", "origin": origin, "x": across, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        let device = json!({"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}, "actions": steps});
        self.call("actions", json!({"actions": [device]}));
    }
}

fn post(address: &str, body: &Value) -> Value {
    let response = minreq::post(address).with_json(body).unwrap().send().unwrap();
    let value = response.json::<Value>().unwrap()["value"].take();
    assert_eq!(response.status_code, 200, "{address}: {value}");
    value
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = minreq::delete(&self.session).send();
    }
}
