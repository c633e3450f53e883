//! Runs a page's drawing operators, and notes where each glyph lands.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, anyhow, ensure};
use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId};

use super::font::Font;
use crate::ingest::limits;

/// Forms drawn inside one another.
const DEEPEST_FORM: usize = 16;
const MOST_GLYPHS_ON_A_PAGE: usize = 1_000_000;

pub(super) struct Glyph {
    pub text: String,
    /// Along and across the direction of writing, so that a turned page reads like any other.
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub size: f32,
    /// The direction of writing, in quarter turns.
    pub turn: u8,
    pub is_bold: bool,
    pub is_fixed: bool,
    pub is_hidden: bool,
}

type Matrix = [f32; 6];
const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

pub(super) struct Painter<'a> {
    document: &'a Document,
    /// By the address of their dictionaries.
    fonts: HashMap<*const Dictionary, Rc<Font<'a>>>,
    bytes: usize,
    glyphs: Vec<Glyph>,
    /// White text can be seen only on something.
    has_background: bool,
    has_image: bool,
}

#[derive(Clone, Default)]
struct State<'a> {
    transform: Matrix,
    text: Matrix,
    line: Matrix,
    font: Option<Rc<Font<'a>>>,
    size: f32,
    leading: f32,
    letter_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    rise: f32,
    is_invisible: bool,
    is_white: bool,
}

impl<'a> Painter<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self {
            document,
            fonts: HashMap::new(),
            bytes: 0,
            glyphs: Vec::new(),
            has_background: false,
            has_image: false,
        }
    }

    pub(super) fn page(&mut self, id: ObjectId) -> anyhow::Result<Vec<Glyph>> {
        let parent = |node: &&'a Dictionary| self.dictionary(node, b"Parent");
        let mut lineage =
            std::iter::successors(self.document.get_dictionary(id).ok(), parent).take(limits::NESTING);
        let resources = lineage.find_map(|node| self.dictionary(node, b"Resources"));
        let content = self.document.get_page_content_with_limit(id, limits::TEXT_BYTES).map_err(too_large)?;
        (self.has_background, self.has_image) = (false, false);
        self.run(&content, resources, State { transform: IDENTITY, stretch: 1.0, ..State::default() }, 0)?;
        let mut glyphs = std::mem::take(&mut self.glyphs);
        // OCR lays its text invisibly over the picture of the page. Anywhere else, unseen text is not meant for readers.
        let hidden = glyphs.iter().filter(|glyph| glyph.is_hidden).count();
        if !(self.has_image && hidden * 10 > glyphs.len() * 9) {
            glyphs.retain(|glyph| !glyph.is_hidden);
        }
        Ok(glyphs)
    }

    fn run(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut state: State<'a>,
        depth: usize,
    ) -> anyhow::Result<()> {
        self.bytes += content.len();
        limits::check_size(self.bytes, limits::PDF_BYTES)?;
        limits::check_time()?;
        let mut saved = Vec::new();
        for Operation { operator, operands } in Content::decode(content).context("it is damaged")?.operations
        {
            let numbers: Vec<f32> = operands.iter().filter_map(|operand| operand.as_float().ok()).collect();
            let resource = |kind| {
                self.dictionary(resources?, kind)?
                    .get_deref(operands.first()?.as_name().ok()?, self.document)
                    .ok()
            };
            match (operator.as_str(), &numbers[..]) {
                ("q", _) => saved.push(state.clone()),
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("f" | "f*" | "F" | "B" | "B*" | "b" | "sh", _) => self.has_background |= !state.is_white,
                ("BI", _) => (self.has_background, self.has_image) = (true, true),
                ("Tf", &[size]) => {
                    (state.font, state.size) = (resource(b"Font").and_then(|font| self.font(font)), size)
                }
                ("Do", _) => self.draw(resource(b"XObject"), resources, &state, depth)?,
                ("Tj" | "TJ", _) => self.show(&operands, &mut state)?,
                ("'" | "\"", _) => {
                    state.set("T*", &[]);
                    self.show(&operands[operands.len().saturating_sub(1)..], &mut state)?;
                }
                (operator, numbers) => state.set(operator, numbers),
            }
        }
        Ok(())
    }

    fn draw(
        &mut self,
        object: Option<&'a Object>,
        resources: Option<&'a Dictionary>,
        state: &State<'a>,
        depth: usize,
    ) -> anyhow::Result<()> {
        let Some(Object::Stream(stream)) = object else { return Ok(()) };
        if stream.dict.get(b"Subtype").and_then(Object::as_name).ok() != Some(b"Form") {
            (self.has_background, self.has_image) = (true, true);
            return Ok(());
        }
        ensure!(depth < DEEPEST_FORM, "its drawings are nested more than {DEEPEST_FORM} deep");
        let listed = stream.dict.get(b"Matrix").and_then(Object::as_array).into_iter().flatten();
        let matrix = listed
            .filter_map(|number| number.as_float().ok())
            .collect::<Vec<_>>()
            .try_into()
            .unwrap_or(IDENTITY);
        let content = stream.get_plain_content_with_limit(limits::TEXT_BYTES).map_err(too_large)?;
        let state = State { transform: times(matrix, state.transform), ..state.clone() };
        self.run(&content, self.dictionary(&stream.dict, b"Resources").or(resources), state, depth + 1)
    }

    /// Strings, and between them numbers that move the pen back.
    fn show(&mut self, operands: &[Object], state: &mut State) -> anyhow::Result<()> {
        let Some(font) = state.font.clone() else { return Ok(()) };
        for piece in operands
            .iter()
            .flat_map(|operand| operand.as_array().map_or(std::slice::from_ref(operand), Vec::as_slice))
        {
            state.advance(-piece.as_float().unwrap_or(0.0) / 1000.0 * state.size);
            for code in piece.as_str().unwrap_or_default().chunks(font.code_bytes) {
                ensure!(
                    self.glyphs.len() < MOST_GLYPHS_ON_A_PAGE,
                    "it has more than {MOST_GLYPHS_ON_A_PAGE} characters on one page"
                );
                let (text, width) = font.glyph(code);
                let [a, b, c, d, x, y] = times(
                    [state.size * state.stretch, 0.0, 0.0, state.size, 0.0, state.rise],
                    times(state.text, state.transform),
                );
                let (along, size) = (a.hypot(b).max(f32::MIN_POSITIVE), c.hypot(d));
                self.glyphs.push(Glyph {
                    text,
                    x: (x * a + y * b) / along,
                    y: (y * a - x * b) / along,
                    width: width * along
                        + state.letter_spacing.clamp(0.0, 0.15 * state.size.abs()) * along
                            / state.size.abs().max(f32::MIN_POSITIVE),
                    size,
                    turn: (b.atan2(a) / std::f32::consts::FRAC_PI_2).round().rem_euclid(4.0) as u8,
                    is_bold: font.is_bold,
                    is_fixed: font.is_fixed,
                    is_hidden: state.is_invisible || (state.is_white && !self.has_background),
                });
                state.advance(
                    width * state.size
                        + state.letter_spacing
                        + if code == b" " { state.word_spacing } else { 0.0 },
                );
            }
        }
        Ok(())
    }

    fn font(&mut self, font: &'a Object) -> Option<Rc<Font<'a>>> {
        let font = font.as_dict().ok()?;
        Some(Rc::clone(self.fonts.entry(font).or_insert_with(|| Rc::new(Font::new(font, self.document)))))
    }

    fn dictionary(&self, from: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
        from.get_deref(key, self.document).and_then(Object::as_dict).ok()
    }
}

impl State<'_> {
    fn set(&mut self, operator: &str, numbers: &[f32]) {
        match (operator, numbers) {
            ("cm", &[a, b, c, d, e, f]) => self.transform = times([a, b, c, d, e, f], self.transform),
            ("BT", _) => self.start_line(IDENTITY),
            ("Tm", &[a, b, c, d, e, f]) => self.start_line([a, b, c, d, e, f]),
            ("Td", &[x, y]) => self.start_line(times([1.0, 0.0, 0.0, 1.0, x, y], self.line)),
            ("TD", &[x, y]) => {
                self.leading = -y;
                self.set("Td", &[x, y]);
            }
            ("T*", _) => self.set("Td", &[0.0, -self.leading]),
            ("TL", &[leading]) => self.leading = leading,
            ("Tc", &[spacing]) => self.letter_spacing = spacing,
            ("Tw", &[spacing]) => self.word_spacing = spacing,
            ("Tz", &[percent]) => self.stretch = percent / 100.0,
            ("Ts", &[rise]) => self.rise = rise,
            ("Tr", &[mode]) => self.is_invisible = mode == 3.0,
            ("g" | "rg", shares) | ("sc" | "scn", shares @ [_, _, _]) => {
                self.is_white = shares.iter().all(|share| *share > 0.99)
            }
            ("k", inks) => self.is_white = inks.iter().all(|ink| *ink < 0.01),
            ("cs" | "sc" | "scn", _) => self.is_white = false,
            _ => {}
        }
    }

    fn start_line(&mut self, at: Matrix) {
        (self.text, self.line) = (at, at);
    }

    fn advance(&mut self, distance: f32) {
        self.text = times([1.0, 0.0, 0.0, 1.0, distance * self.stretch, 0.0], self.text);
    }
}

/// `first`, and then `second`.
fn times(first: Matrix, second: Matrix) -> Matrix {
    let ([a, b, c, d, e, f], [g, h, i, j, k, l]) = (first, second);
    [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l]
}

fn too_large(error: lopdf::Error) -> anyhow::Error {
    match error {
        lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded { .. }) => {
            anyhow!(
                "decompressed, it is larger than the limit of {} MB",
                limits::TEXT_BYTES / limits::MEGABYTE
            )
        }
        other => anyhow!("it is damaged ({other})"),
    }
}
