//! An sfx's rows seen as notes with lengths, as a piano roll shows them.

use std::ops::Range;

use super::sfx::Notes;
use crate::cart::sound::{Note, ROWS, effect};

/// Whether `next` only holds on what `row` sounds.
fn is_tied(row: &Note, next: &Note) -> bool {
    let voice = |note: &Note| (note.pitch, note.waveform, note.custom);
    let is_ended = matches!(row.effect, effect::FADE_OUT | effect::DROP);
    let is_struck = next.effect == effect::FADE_IN || next.volume > row.volume;
    voice(row) == voice(next) && next.volume > 0 && !is_ended && !is_struck
}

/// The rows of each note.
pub fn spans(rows: &[Note]) -> impl Iterator<Item = Range<usize>> {
    let runs = rows.chunk_by(is_tied).scan(0, |start, run| {
        *start += run.len();
        Some(*start - run.len()..*start)
    });
    runs.filter(|span| rows[span.start].volume > 0)
}

/// Writes a note over whatever is there, stretching its rows to `span`. Where it would merge
/// with its neighbour, the earlier one fades out so that both are heard.
pub fn place(rows: &mut Notes, span: Range<usize>, note: &[Note]) {
    let (Some(&last), Range { start, end }) = (note.last(), span) else { return };
    let ends_note = matches!(last.effect, effect::FADE_OUT | effect::DROP);
    for (index, row) in rows[start..end].iter_mut().enumerate() {
        *row = note.get(index).copied().unwrap_or(last);
        let is_last = start + index + 1 == end;
        if is_last && ends_note {
            row.effect = last.effect;
        } else if index + 1 >= note.len()
            && (ends_note || index > 0 && last.effect == effect::FADE_IN)
        {
            row.effect = 0;
        }
    }
    for next in [start, end].into_iter().filter(|next| (1..ROWS).contains(next)) {
        if is_tied(&rows[next - 1], &rows[next]) {
            rows[next - 1].effect = effect::FADE_OUT;
        }
    }
}
