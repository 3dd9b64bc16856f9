//! An editor's side of the language server.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Client {
    pub fn start() -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cartwright"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Client { output: BufReader::new(server.stdout.take().unwrap()), server };
        client.ask("initialize", json!({"capabilities": {}}));
        client.tell("initialized", json!({}));
        client
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    pub fn next(&mut self) -> Value {
        serde_json::to_value(Message::read(&mut self.output).unwrap().unwrap()).unwrap()
    }

    /// The result, or the error.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params).into());
        let answer = std::iter::repeat_with(|| self.next()).find(|it| it["id"] == 1).unwrap();
        answer.get("error").unwrap_or(&answer["result"]).clone()
    }

    pub fn shut_down(mut self) {
        self.ask("shutdown", Value::Null);
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}
