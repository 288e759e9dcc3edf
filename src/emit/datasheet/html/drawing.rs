//! An inline SVG of boxes, wires and text. The page's style sheet styles them.
//!
//! Nothing here can measure a font. So names are monospaced, and each style has a generous width.

use askama::Template;

pub const LINE_HEIGHT: u32 = 15;
/// A drawing is shown this much larger, if the page has room.
const ZOOM_PERCENT: u32 = 115;
const ARROW_LENGTH: u32 = 8;
const ARROW_HALF_WIDTH: u32 = 4;

#[derive(Template)]
#[template(path = "datasheet/drawing.svg")]
pub struct Drawing {
    /// Its text for screen readers.
    pub label: String,
    pub width: u32,
    pub height: u32,
    /// Drawn first.
    pub frame: Option<Shape>,
    pub paths: Vec<Path>,
    pub shapes: Vec<Shape>,
    pub texts: Vec<Text>,
}

pub struct Path {
    pub class: String,
    pub data: String,
}

pub struct Shape {
    pub class: &'static str,
    pub area: Area,
    /// An id on the page.
    pub link: Option<String>,
    pub tooltip: Option<String>,
    pub texts: Vec<Text>,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

pub type Point = (u32, u32);

pub struct Text {
    pub style: Style,
    /// `x` is its middle, unless it is left-aligned, and `y` the middle of its line.
    pub at: Point,
    pub text: String,
    pub is_left_aligned: bool,
    /// It reads from the bottom up.
    pub is_turned: bool,
}

#[derive(Clone, Copy)]
pub enum Style {
    Name,
    /// Small and monospaced.
    Detail,
    /// cragen's own words. It is proportional, so it never holds a name.
    Note,
    BitNumber,
}

impl Style {
    fn class(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Detail => "detail",
            Self::Note => "note",
            Self::BitNumber => "bit",
        }
    }

    /// The width of ten characters.
    fn pitch(self) -> u32 {
        match self {
            Self::Name => 73,
            Self::Detail => 67,
            Self::Note => 60,
            Self::BitNumber => 55,
        }
    }

    pub fn width_of(self, text: &str) -> u32 {
        (text.chars().count() as u32 * self.pitch()).div_ceil(10)
    }

    pub fn characters_in(self, width: u32) -> usize {
        (width * 10 / self.pitch()) as usize
    }
}

impl Text {
    pub fn centred(style: Style, at: Point, text: impl Into<String>) -> Self {
        Self { style, at, text: text.into(), is_left_aligned: false, is_turned: false }
    }

    pub fn left(style: Style, at: Point, text: impl Into<String>) -> Self {
        Self { is_left_aligned: true, ..Self::centred(style, at, text) }
    }
}

impl Shape {
    pub fn plain(class: &'static str, area: Area) -> Self {
        Self { class, area, link: None, tooltip: None, texts: Vec::new() }
    }
}

impl Area {
    pub fn right(self) -> u32 {
        self.x + self.width
    }

    pub fn bottom(self) -> u32 {
        self.y + self.height
    }

    pub fn middle(self) -> Point {
        (self.x + self.width / 2, self.y + self.height / 2)
    }
}

impl Drawing {
    pub fn new(label: String, width: u32) -> Self {
        let (paths, shapes, texts) = Default::default();
        Self { label, width, height: 0, frame: None, paths, shapes, texts }
    }

    /// A horizontal or vertical line, with an arrowhead at each end for which `heads` is true.
    pub fn wire(&mut self, class: &str, ends: [Point; 2], heads: [bool; 2]) {
        let mut stops = ends;
        for index in (0..2).filter(|&index| heads[index]) {
            let ((x, y), (other_x, other_y)) = (ends[index], ends[1 - index]);
            let back = |own: u32, other| {
                if other < own { own - ARROW_LENGTH } else { own + ARROW_LENGTH }
            };
            let half = ARROW_HALF_WIDTH;
            let corners = if y == other_y {
                let x = back(x, other_x);
                stops[index].0 = x;
                format!("{x} {}V{}", y - half, y + half)
            } else {
                let y = back(y, other_y);
                stops[index].1 = y;
                format!("{} {y}H{}", x - half, x + half)
            };
            self.path(format!("tip {class}"), format!("M{x} {y}L{corners}Z"));
        }
        let [(x, y), (last_x, last_y)] = stops;
        self.path(format!("wire {class}"), format!("M{x} {y}L{last_x} {last_y}"));
    }

    /// Marks where two wires join, rather than cross.
    pub fn junction(&mut self, class: &str, (x, y): Point) {
        self.path(format!("junction {class}"), format!("M{x} {y}h0"));
    }

    pub fn path(&mut self, class: String, data: String) {
        self.paths.push(Path { class, data });
    }
}

/// A name shortened to this many characters. The middle goes, since names often differ at the end.
pub fn shortened(name: &str, most: usize) -> String {
    if name.chars().count() <= most {
        return name.into();
    }
    let characters: Vec<_> = name.chars().collect();
    let (head, tail) = (most / 2, most.saturating_sub(1) / 2);
    let kept = characters[..head].iter().chain(['…'].iter());
    kept.chain(&characters[characters.len() - tail..]).collect()
}
