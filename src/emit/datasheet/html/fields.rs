//! Draws the bit fields of a block, a 32-bit word to a row.

use super::drawing::{Area, Drawing, Shape, Style, Text, shortened};
use super::prose::{hex, word_address};
use crate::design::regmap::{Access, Block, Source, position};
use crate::emit::datasheet::words::{Slice, WORD_BITS, WORD_BYTES, Word, words};

const BIT_WIDTH: u32 = 22;
/// The line of bit numbers above a row.
const NUMBERS_HEIGHT: u32 = 16;
const FIELD_HEIGHT: u32 = 26;
const HEADING_HEIGHT: u32 = 12;
const PADDING: u32 = 4;
const COLUMN_GAP: u32 = 14;
/// A field that is too narrow for this many characters may rotate its label.
const LONGEST_TURNED: usize = 12;
const LONGEST_CAPTION: usize = 20;
/// So that a printed page never has to cut a figure.
const ROWS_PER_FIGURE: usize = 16;
/// The fewest whole words of one value that are drawn as one row.
const SHORTEST_FOLD: usize = 3;

/// A value with more fields and elements is drawn whole.
const MOST_LEAVES: usize = 64;

/// One word, or several that one value fills.
struct Row<'a> {
    word: Word<'a>,
    count: u32,
    /// Byte address, word address and caption.
    cells: [String; 3],
}

pub fn figures(block: &Block, word_bytes: u64) -> impl Iterator<Item = Drawing> {
    let words = words(block, |_| WORD_BITS, MOST_LEAVES);
    let runs = words.chunk_by(|word, next| {
        let is_filled = |word: &Word<'_>| word.slices[0].bits == WORD_BITS;
        is_filled(word) && is_filled(next) && next.slices[0].offset > 0
    });
    let rows =
        runs.flat_map(|run| run.chunks(if run.len() < SHORTEST_FOLD { 1 } else { run.len() }));
    let rows: Vec<_> = rows.map(|run| Row::new(run, word_bytes)).collect();
    let heading = ["Byte", "Word", "Register"];
    let widths = [0, 1, 2].map(|column| {
        let cells = rows.iter().map(|row| row.cells[column].as_str()).chain([heading[column]]);
        cells.map(|cell| Style::Detail.width_of(cell)).max().unwrap_or(0) + COLUMN_GAP
    });
    let columns = [1, widths[0], widths[0] + widths[1]];
    let left = widths.iter().sum();
    (0..rows.len()).step_by(ROWS_PER_FIGURE).map(move |first| {
        let rows = &rows[first..rows.len().min(first + ROWS_PER_FIGURE)];
        let label = format!("Bit fields of {}, from byte {}", block.name, rows[0].cells[0]);
        let mut drawing = Drawing::new(label, left + WORD_BITS * BIT_WIDTH + 1);
        let titles = columns.into_iter().zip(heading);
        drawing.texts.extend(titles.map(|(x, title)| Text::left(Style::Note, (x, 10), title)));
        drawing.height = HEADING_HEIGHT;
        rows.iter().for_each(|row| row.draw(&mut drawing, columns, left));
        drawing.height += 1;
        drawing
    })
}

impl<'a> Row<'a> {
    fn new(run: &[Word<'a>], word_bytes: u64) -> Self {
        let (mut word, register) = (run[0].clone(), run[0].slices[0].register);
        let is_shared = word.slices.iter().any(|slice| slice.register.address != register.address);
        word.slices.retain(|slice| !slice.piece.is_padding);
        let caption = match register.source {
            Source::Argument { .. } if is_shared => "arguments".into(),
            Source::Argument { .. } => "argument".into(),
            Source::WorkSize { .. } => "work size".into(),
            Source::Result { .. } => "result".into(),
            Source::Global(_) => "global".into(),
            Source::PipeData(_) => "pipe data".into(),
            Source::PipeFlag(_) => "pipe flag".into(),
            Source::Version(_)
            | Source::LayoutId
            | Source::Status { .. }
            | Source::Start { .. }
            | Source::FinishCounter { .. }
            | Source::FinishCounterAlias { .. }
            | Source::Board(_) => shortened(&register.name, LONGEST_CAPTION),
        };
        let cells = [hex(word.address), word_address(word.address, word_bytes), caption];
        Self { word, count: run.len() as u32, cells }
    }

    /// Adds itself below what is there.
    fn draw(&self, drawing: &mut Drawing, columns: [u32; 3], left: u32) {
        let labels: Vec<_> = self.word.slices.iter().map(|slice| self.label(slice)).collect();
        let turned = labels.iter().filter(|label| label.is_turned);
        let height = turned.map(|label| label.style.width_of(&label.text) + 2 * PADDING);
        let row = Area {
            x: left,
            y: drawing.height + NUMBERS_HEIGHT + PADDING,
            width: WORD_BITS * BIT_WIDTH,
            height: height.fold(FIELD_HEIGHT, u32::max),
        };
        let edge = |bit: u32| row.right() - bit * BIT_WIDTH;
        let mut numbered = vec![0, WORD_BITS - 1];
        drawing.shapes.push(Shape::plain("padding", row));
        for (slice, label) in self.word.slices.iter().zip(labels) {
            let area =
                Area { x: edge(slice.lsb + slice.bits), width: slice.bits * BIT_WIDTH, ..row };
            let full = self.full_label(slice);
            drawing.shapes.push(Shape {
                tooltip: (full != label.text).then_some(full),
                texts: vec![Text { at: area.middle(), ..label }],
                ..Shape::plain(class(slice.field.access), area)
            });
            numbered.extend([slice.lsb, slice.lsb + slice.bits - 1]);
        }
        numbered.sort_unstable();
        numbered.dedup();
        drawing.texts.extend(numbered.into_iter().map(|bit| {
            let at = (edge(bit) - BIT_WIDTH / 2, row.y - NUMBERS_HEIGHT / 2 - 1);
            Text::centred(Style::BitNumber, at, bit.to_string())
        }));
        let ticks = format!("m{BIT_WIDTH} 0v-3m0 3").repeat(WORD_BITS as usize - 1);
        drawing.path("ticks".into(), format!("M{} {}{ticks}", row.x, row.y));
        let cells = columns.into_iter().zip(&self.cells);
        let cell = |(x, text)| Text::left(Style::Detail, (x, row.middle().1), text);
        drawing.texts.extend(cells.map(cell));
        drawing.height = row.bottom();
    }

    /// The label has no position yet.
    fn label(&self, slice: &Slice<'_>) -> Text {
        let full = self.full_label(slice);
        let room = Style::Name.characters_in(slice.bits * BIT_WIDTH - 2 * PADDING);
        let is_turned = full.len() > room && room < LONGEST_TURNED;
        let text = shortened(&full, if is_turned { LONGEST_TURNED } else { room });
        Text { is_turned, ..Text::centred(Style::Name, (0, 0), text) }
    }

    fn full_label(&self, slice: &Slice<'_>) -> String {
        let name = format!("{}{}", slice.field.name, slice.piece.path);
        let part = position(slice.offset, slice.bits * self.count);
        match self.count {
            _ if slice.is_whole() => name,
            1 => format!("{name}[{part}]"),
            count => {
                let last = self.word.address + u64::from(count) * WORD_BYTES - 1;
                format!("{name}[{part}], on to byte {}", hex(last))
            }
        }
    }
}

fn class(access: Access) -> &'static str {
    match access {
        Access::Read => "field read",
        Access::Write => "field write",
        Access::ReadWrite => "field both",
    }
}
