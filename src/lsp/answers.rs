//! One function for each request.

use ls_types::*;

use super::Failure;
use super::view::{View, range_in};
use crate::cart::layout::TOKEN_LIMIT;
use crate::cart::tabs;
use crate::lang::Span;
use crate::lang::analysis::{CandidateKind, Definition, Description, Signature};
use crate::lang::format::{Style, format};

type Answer<T> = Result<Option<T>, Failure>;

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

pub fn completion(view: &View, params: CompletionParams) -> Answer<CompletionResponse> {
    let typing =
        view.typing(params.text_document_position.position).filter(|(_, it)| it.takes_name);
    let candidates = typing.map(|(offset, typing)| view.analysis().completions(offset, &typing));
    let items = candidates.into_iter().flatten().enumerate().map(|(rank, it)| CompletionItem {
        kind: Some(match it.kind {
            _ if it.parameters.is_some() => CompletionItemKind::FUNCTION,
            CandidateKind::Field | CandidateKind::OtherField => CompletionItemKind::FIELD,
            CandidateKind::Keyword => CompletionItemKind::KEYWORD,
            _ => CompletionItemKind::VARIABLE,
        }),
        detail: it.parameters.map(|parameters| format!("{}({parameters})", it.name)),
        documentation: (!it.help.is_empty())
            .then(|| Documentation::MarkupContent(markdown(it.help.into()))),
        sort_text: Some(format!("{rank:06}")),
        label: it.name,
        ..CompletionItem::default()
    });
    Ok(Some(CompletionResponse::Array(items.collect())))
}

pub fn signature(view: &View, params: SignatureHelpParams) -> Answer<SignatureHelp> {
    let typing = view.typing(params.text_document_position_params.position);
    let found = typing.and_then(|(offset, typing)| view.analysis().signature(offset, typing.call?));
    Ok(found.map(|Signature { name, parameters, active, text }| {
        let mut at = name.encode_utf16().count() as u32 + 1;
        let places = parameters.iter().map(|parameter| {
            let (start, end) = (at, at + parameter.encode_utf16().count() as u32);
            at = end + 2;
            ParameterInformation {
                label: ParameterLabel::LabelOffsets([start, end]),
                documentation: None,
            }
        });
        let signature = SignatureInformation {
            label: format!("{name}({})", parameters.join(", ")),
            documentation: Some(Documentation::String(text)),
            parameters: Some(places.collect()),
            active_parameter: None,
        };
        SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter: active.map(|it| it as u32),
        }
    }))
}

pub fn hover(view: &View, params: HoverParams) -> Answer<Hover> {
    let offset = view.offset(params.text_document_position_params.position);
    Ok(offset.and_then(|it| view.analysis().describe(it)).map(
        |Description { span, heading, text, example }| {
            // A cart's comment is shown as it is written, and can bring in no link or picture.
            let text = if view.analysis().builtin_at(span.start).is_some() {
                text
            } else {
                text.replace('\\', "\\\\")
                    .replace('[', "\\[")
                    .replace('<', "\\<")
                    .replace('\n', "\n\n")
            };
            let example = example.map(|code| format!("\n```lua\n{code}\n```")).unwrap_or_default();
            let contents =
                HoverContents::Markup(markdown(format!("```lua\n{heading}\n```\n{text}{example}")));
            Hover { contents, range: view.range(span) }
        },
    ))
}

pub fn definition(view: &View, params: GotoDefinitionParams) -> Answer<GotoDefinitionResponse> {
    let offset = view.offset(params.text_document_position_params.position);
    Ok(offset
        .and_then(|it| view.location(view.analysis().definition(it)?))
        .map(GotoDefinitionResponse::Scalar))
}

pub fn references(view: &View, params: ReferenceParams) -> Answer<Vec<Location>> {
    Ok(view.offset(params.text_document_position.position).map(|offset| {
        let left_out =
            view.analysis().definition(offset).filter(|_| !params.context.include_declaration);
        let spans =
            view.analysis().references(offset).into_iter().filter(|&it| Some(it) != left_out);
        spans.filter_map(|span| view.location(span)).collect()
    }))
}

pub fn rename(view: &View, params: RenameParams) -> Answer<WorkspaceEdit> {
    let Some(offset) = view.offset(params.text_document_position.position) else { return Ok(None) };
    Ok(Some(view.edit(view.analysis().rename(offset, &params.new_name)?)))
}

pub fn symbols(view: &View, _: DocumentSymbolParams) -> Answer<DocumentSymbolResponse> {
    fn level(view: &View, definitions: &[Definition]) -> Vec<DocumentSymbol> {
        let depth = definitions.first().map_or(0, |first| first.depth);
        let symbol = |family: &[Definition]| {
            let (it, inner) = family.split_first()?;
            #[expect(deprecated, reason = "the struct has no other way to be made")]
            Some(DocumentSymbol {
                name: it.name.clone(),
                detail: Some(format!("{} tokens", view.analysis().tokens_in(it.span))),
                kind: SymbolKind::FUNCTION,
                range: view.range(it.span)?,
                selection_range: view.range(it.name_span)?,
                children: Some(level(view, inner)),
                tags: None,
                deprecated: None,
            })
        };
        definitions.chunk_by(|_, next| next.depth > depth).filter_map(symbol).collect()
    }
    Ok(Some(DocumentSymbolResponse::Nested(level(view, view.analysis().outline()))))
}

pub fn formatting(view: &View, _: DocumentFormattingParams) -> Answer<Vec<TextEdit>> {
    let rewrites = format(&view.file.code, view.file.version, &Style::default())?;
    let edits = rewrites
        .into_iter()
        .map(|it| TextEdit::new(range_in(view.file, it.location.range), it.text));
    Ok(Some(edits.collect()))
}

pub fn actions(view: &View, params: CodeActionParams) -> Answer<CodeActionResponse> {
    let (Some(start), Some(end)) = (view.offset(params.range.start), view.offset(params.range.end))
    else {
        return Ok(None);
    };
    let findings = view.analysis().findings().iter();
    let touched = findings.filter(|it| it.span.start <= end && start <= it.span.end);
    let actions = touched.flat_map(|finding| &finding.fix).map(|fix| CodeAction {
        title: if fix.saving > 0 {
            format!("{} (saves {})", fix.title, fix.saving)
        } else {
            fix.title.clone()
        },
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(view.edit(view.analysis().rewrites(fix))),
        ..CodeAction::default()
    });
    Ok(Some(actions.map(CodeActionOrCommand::CodeAction).collect()))
}

/// The tokens of each tab, or of an included file, and of each function.
pub fn lenses(view: &View, _: CodeLensParams) -> Answer<Vec<CodeLens>> {
    let (analysis, source) = (view.analysis(), view.analysis().source());
    let lens = |range: Range, title| CodeLens {
        range: Range::new(range.start, range.start),
        command: Some(Command::new(title, String::new(), None)),
        data: None,
    };
    let total = analysis.tokens_in(Span { start: 0, end: u32::MAX });
    let parts = tabs::ranges(&view.file.code).into_iter().filter_map(|range| {
        let span = source.extent(view.name, range.clone())?;
        let part = if view.name.is_some() { "file" } else { "tab" };
        let title = format!(
            "{} tokens in this {part}, {total} of {TOKEN_LIMIT} in the cart",
            analysis.tokens_in(span)
        );
        Some(lens(range_in(view.file, range), title))
    });
    let functions = analysis.outline().iter();
    let functions = functions.filter_map(|it| {
        Some(lens(view.range(it.span)?, format!("{} tokens", analysis.tokens_in(it.span))))
    });
    Ok(Some(parts.chain(functions).collect()))
}
