//! `check`, `fmt` and `lsp` through the binary, and the API reference.

use std::collections::BTreeSet;
use std::process::Command;

use cartwright::lang::api;
use ls_types::Uri;
use serde_json::{Value, json};

use crate::files::Folder;
use crate::lsp_client::Client;

#[test]
fn the_api_reference_names_exactly_the_globals_that_a_cart_starts_with() {
    let folder = Folder::with_game("for name in pairs(_ENV) do printh(name) end\n");
    let printed = folder.run("run game --headless", 0);
    let listed =
        api::ENTRIES.iter().flat_map(api::Entry::names).filter(|name| api::is_builtin(name));
    assert_eq!(BTreeSet::from_iter(printed.lines()), listed.collect());
}

#[test]
fn the_api_page_is_made_from_the_reference() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/api.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, api::manual()).unwrap();
    }
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(page == api::manual(), "docs/api.md is out of date; run this test with UPDATE_DOCS=1");
}

#[test]
fn check_names_the_files_own_line_and_fails_only_on_errors_and_limits() {
    let folder = Folder::with_game("speed=1\n-->8\n?'♥'..sped\n#include lib.lua\n");
    folder.write("lib.lua", "\u{feff}\r\nx=tonumber(speed)\r\n");
    assert_eq!(
        folder.run("check game", 0),
        "game.p8:6:7: warning: 'sped' is never set, so it is always nil; did you mean 'speed'? [unset-global]\n\
         lib.lua:2:3: warning: PICO-8 has no 'tonumber'; use tonum() [standard-lua]\n"
    );
    let report: Value = serde_json::from_str(&folder.run("check game --json", 0)).unwrap();
    assert_eq!((&report["warnings"], &report["messages"][1]["line"]), (&json!(2), &json!(2)));
    for (code, verdict) in [("if x then".into(), "1 error"), ("x=1\n".repeat(3000), "too large")] {
        folder.write("lib.lua", code);
        assert!(folder.run("check game", 1).contains(verdict));
    }
}

#[test]
fn fmt_keeps_the_rest_of_the_file_and_settles() {
    let folder = Folder::with_game("if a then\nx = x+1 y=2\nend\n__gfx__\n1\n");
    folder.write("lib.lua", "\u{feff}do\r\nf( 1 )\r\nend\r\n");
    folder.run("fmt game lib.lua --check", 1);
    assert!(
        folder.run("fmt game lib.lua --indent tab --save-tokens", 0).contains("2 tokens saved")
    );
    assert!(folder.read("game.p8").ends_with(b"__lua__\nif a then\n\tx+=1 y=2\nend\n__gfx__\n1\n"));
    assert_eq!(folder.read("lib.lua"), "\u{feff}do\r\n\tf(1)\r\nend\r\n".as_bytes());
    folder.run("fmt game lib.lua --check", 0);
    folder.write("lib.lua", "do\n  (");
    assert!(folder.run("fmt lib.lua", 1).contains("line 2"));
}

#[test]
fn the_server_knows_an_included_files_cart_and_counts_columns_past_glyphs() {
    let folder = Folder::with_game("#include lib.lua\n?'🅾️' function hop(high) end\n__gfx__\n");
    folder.write("lib.lua", "");
    let uri =
        |name| Uri::from_file_path(folder.0.path().canonicalize().unwrap().join(name)).unwrap();
    let (lib, cart) = (uri("lib.lua"), uri("game.p8"));
    let range = |line, start, end| json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}});
    let mut client = Client::start();
    let text = "s='⬅️' hop(oops)\r\ndo\r\nn=n+1\r\nend";
    client.tell(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": lib, "languageId": "lua", "version": 1, "text": text}}),
    );
    let published =
        std::iter::repeat_with(|| client.next()).find(|it| it["params"]["uri"] == json!(lib));
    assert_eq!(published.unwrap()["params"]["diagnostics"][0]["range"], range(0, 11, 15));

    let mut ask = |method: &str, line, character| {
        let params = json!({
            "textDocument": {"uri": lib}, "position": {"line": line, "character": character},
            "range": range(line, character, character), "newName": "leap",
            "context": {"includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false},
            "options": {"tabSize": 1, "insertSpaces": true},
        });
        client.ask(&format!("textDocument/{method}"), params)
    };
    assert_eq!(ask("definition", 0, 8), json!({"uri": cart, "range": range(4, 16, 19)}));
    assert_eq!(ask("references", 0, 8).as_array().unwrap().len(), 2);
    assert_eq!(
        ask("rename", 0, 8)["changes"][lib.as_str()],
        json!([{"range": range(0, 7, 10), "newText": "leap"}])
    );
    assert_eq!(ask("completion", 0, 9)[0]["detail"], "hop(high)");
    assert_eq!(ask("signatureHelp", 0, 11)["signatures"][0]["label"], "hop(high)");
    assert!(ask("hover", 0, 8)["contents"]["value"].as_str().unwrap().contains("4 tokens"));
    assert_eq!(ask("codeAction", 2, 1)[0]["title"], "Write n+=1 (saves 2)");
    assert_eq!(
        ask("codeLens", 0, 0)[0]["command"]["title"],
        "12 tokens in this file, 18 of 8192 in the cart"
    );
    assert_eq!(ask("formatting", 0, 0)[0]["newText"], "\n ");
    assert_eq!(ask("documentSymbol", 0, 0), json!([]));
    assert_eq!(
        (ask("hover", 99, 99), &ask("moniker", 0, 0)["code"]),
        (Value::Null, &json!(-32601))
    );

    client.shut_down();
}

/// It is set up with the lines that the manual gives.
#[cfg_attr(not(feature = "ui-tests"), ignore = "needs nvim, which scripts/test installs")]
#[test]
fn neovim_gets_a_diagnostic_a_definition_and_a_rename() {
    const JOB: &str = "
        vim.cmd('edit game.p8')
        assert(vim.wait(20000, function() return #vim.diagnostic.get(0) > 0 end))
        local found = vim.diagnostic.get(0)[1]
        io.write(found.lnum, ' ', found.col, ' ', found.message, '\\n')
        vim.api.nvim_win_set_cursor(0, {5, 16})
        vim.lsp.buf.definition()
        assert(vim.wait(20000, function() return vim.fn.expand('%:t') == 'lib.lua' end))
        vim.lsp.buf.rename('leap')
        assert(vim.wait(20000, function() return vim.bo.modified end))
        vim.cmd('wall')";
    let manual = include_str!("../../docs/other-editors.md");
    let set_up = manual.split("```").find_map(|block| block.strip_prefix("lua")).unwrap();
    let folder = Folder::with_game("#include lib.lua\nprint('⬅️') hop(oops)\n");
    folder.write("lib.lua", "function hop(high) end\n");
    let program = format!("[[{}]]", env!("CARGO_BIN_EXE_cartwright"));
    folder.write("job.lua", set_up.replace("{ \"cartwright\"", &format!("{{ {program}")) + JOB);

    let mut editor = Command::new("nvim");
    editor.args(["--headless", "--clean", "-n", "-c", "luafile job.lua", "-c", "qall!"]);
    editor.current_dir(&folder.0).env("XDG_CACHE_HOME", folder.0.path());
    let output = editor.output().expect("Neovim is installed");
    let [printed, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(printed, "4 20 'oops' is never set, so it is always nil\n", "{errors}");
    assert_eq!(folder.read("lib.lua"), b"function leap(high) end\n");
    assert!(folder.read("game.p8").ends_with("print('⬅️') leap(oops)\n".as_bytes()));
}
