//! The language server in a process of its own, from a message to its answer.

use divan::Bencher;
use ls_types::Uri;
use serde_json::{Value, json};

use crate::carts::{SIZES, Size, cart, with_code};
use crate::lsp_client::Client;

const CALLS: &str = "function probe(n) spr(n) end\nprobe(1)";

/// `job` is given the document, its text, and a place within the name in `probe(1)`.
fn with_cart_open(size: Size, job: impl FnOnce(&mut Client, &Uri, &str, Value)) {
    let (folder, text) = (tempfile::tempdir().unwrap(), with_code(&cart(size), CALLS));
    let path = folder.path().join("game.p8");
    std::fs::write(&path, &text).unwrap();
    let (mut client, uri) = (Client::start(), Uri::from_file_path(path).unwrap());
    let document = json!({"uri": uri, "languageId": "lua", "version": 1, "text": text});
    client.tell("textDocument/didOpen", json!({"textDocument": document}));
    client.next();
    let line = text.lines().position(|line| line == "probe(1)").unwrap();
    job(&mut client, &uri, &text, json!({"line": line, "character": 2}));
    client.shut_down();
}

fn request(bencher: Bencher, size: Size, method: &str) {
    with_cart_open(size, |client, uri, _, position| {
        let params = json!({
            "textDocument": {"uri": uri}, "position": position, "newName": "renamed",
            "options": {"tabSize": 1, "insertSpaces": true},
        });
        bencher.bench_local(|| {
            let answer = client.ask(&format!("textDocument/{method}"), params.clone());
            assert!(!answer.is_null() && answer.get("code").is_none());
        });
    });
}

#[divan::bench(args = SIZES, sample_count = 40, sample_size = 1)]
fn keystroke_to_diagnostics(bencher: Bencher, size: Size) {
    with_cart_open(size, |client, uri, text, _| {
        let mut versions = (2..).map(|version| {
            let changes = json!([{"text": with_code(text, &format!("probe({version})"))}]);
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": changes})
        });
        bencher.with_inputs(|| versions.next().unwrap()).bench_local_values(|change| {
            client.tell("textDocument/didChange", change);
            assert_eq!(client.next()["method"], "textDocument/publishDiagnostics");
        });
    });
}

#[divan::bench(args = SIZES)]
fn completion(bencher: Bencher, size: Size) {
    request(bencher, size, "completion");
}

#[divan::bench(args = SIZES)]
fn hover(bencher: Bencher, size: Size) {
    request(bencher, size, "hover");
}

#[divan::bench(args = SIZES)]
fn rename(bencher: Bencher, size: Size) {
    request(bencher, size, "rename");
}

#[divan::bench(args = SIZES, sample_count = 20)]
fn code_lenses(bencher: Bencher, size: Size) {
    request(bencher, size, "codeLens");
}

#[divan::bench(args = SIZES, sample_count = 20)]
fn symbols(bencher: Bencher, size: Size) {
    request(bencher, size, "documentSymbol");
}

#[divan::bench(args = SIZES, sample_count = 20)]
fn formatting(bencher: Bencher, size: Size) {
    request(bencher, size, "formatting");
}
