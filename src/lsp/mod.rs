//! `lang` for outside editors: a language server on standard input and output.

mod answers;
mod documents;
mod view;

use ls_types::notification::{self as notice, Notification as _};
use ls_types::*;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};

use self::documents::Documents;
use self::view::View;

type Failure = Box<dyn std::error::Error>;

/// Until the editor says to exit, or goes away.
pub fn serve() -> Result<(), Failure> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(serde_json::to_value(capabilities())?)?;
    let mut documents = Documents::default();
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => {
                connection.sender.send(answer(&documents, request).into())?
            }
            Message::Notification(notification) => {
                for diagnostics in hear(&mut documents, notification).unwrap_or_default() {
                    let method = notice::PublishDiagnostics::METHOD.into();
                    connection.sender.send(Notification::new(method, diagnostics).into())?;
                }
            }
            Message::Response(_) => {}
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

fn capabilities() -> ServerCapabilities {
    let after = |characters: &str| Some(characters.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: after(".:"),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: after("(,"),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        ..Default::default()
    }
}

/// Returns the diagnostics that may have changed.
fn hear(
    documents: &mut Documents,
    Notification { method, params }: Notification,
) -> Option<Vec<PublishDiagnosticsParams>> {
    use serde_json::from_value;
    match &*method {
        notice::DidOpenTextDocument::METHOD => {
            let document = from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
            documents.set(document.uri, Some(document.text));
        }
        notice::DidChangeTextDocument::METHOD => {
            let mut change: DidChangeTextDocumentParams = from_value(params).ok()?;
            documents.set(change.text_document.uri, Some(change.content_changes.pop()?.text));
        }
        notice::DidCloseTextDocument::METHOD => documents
            .set(from_value::<DidCloseTextDocumentParams>(params).ok()?.text_document.uri, None),
        notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => {
            documents.read_again()
        }
        _ => return None,
    }
    Some(documents.diagnostics())
}

fn answer(documents: &Documents, request: Request) -> Response {
    macro_rules! dispatch {
        ($($kind:ident => $answer:ident,)*) => {
            match &*request.method {
                $(<request::$kind as request::Request>::METHOD => respond::<request::$kind>(documents, request, answers::$answer),)*
                other => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("{other} is not supported")),
            }
        };
    }
    dispatch! {
        Completion => completion,
        SignatureHelpRequest => signature,
        HoverRequest => hover,
        GotoDefinition => definition,
        References => references,
        Rename => rename,
        DocumentSymbolRequest => symbols,
        Formatting => formatting,
        CodeActionRequest => actions,
        CodeLensRequest => lenses,
    }
}

fn respond<R: request::Request>(
    documents: &Documents,
    Request { id, params, .. }: Request,
    answer: fn(&View, R::Params) -> Result<R::Result, Failure>,
) -> Response {
    let uri = params["textDocument"]["uri"].as_str().and_then(|uri| uri.parse().ok());
    let params = match serde_json::from_value(params) {
        Ok(params) => params,
        Err(error) => {
            return Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string());
        }
    };
    match uri.and_then(|uri| documents.view(&uri)).map(|view| answer(&view, params)).transpose() {
        Ok(result) => Response::new_ok(id, result),
        Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, error.to_string()),
    }
}
