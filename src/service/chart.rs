//! Draws the replies of each day, stacked by level, as a PNG.

use std::convert::Infallible;
use std::io::Write;
use std::time::SystemTime;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_10X20;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};
use flate2::write::ZlibEncoder;

use super::Stats;
use crate::confidence::Level;
use crate::ledger::DAY;

const SIZE: Size = Size::new(900, 440);
const PLOT: Rectangle = Rectangle::new(Point::new(76, 92), Size::new(800, 300));
const GRID_LINES: u64 = 4;
const MOST_DATES: usize = 6;

const BACKGROUND: Rgb888 = Rgb888::new(0x2B, 0x2D, 0x31);
const GRID: Rgb888 = Rgb888::new(0x44, 0x47, 0x4D);
const INK: Rgb888 = Rgb888::new(0xDB, 0xDE, 0xE1);
/// From the bottom of a bar up, in the colours of the replies.
const LEVELS: [(Level, Rgb888); 4] = [
    (Level::High, Rgb888::new(0x2E, 0xA0, 0x43)),
    (Level::Medium, Rgb888::new(0x38, 0x8B, 0xFD)),
    (Level::Low, Rgb888::new(0xD2, 0x99, 0x22)),
    (Level::None, Rgb888::new(0x8B, 0x94, 0x9E)),
];

/// `say` words a message id.
pub(crate) fn chart(stats: &Stats, say: impl Fn(&'static str) -> String) -> std::io::Result<Vec<u8>> {
    let mut canvas = Canvas(vec![BACKGROUND; (SIZE.width * SIZE.height) as usize]);
    canvas.write(&say("chart-title"), Point::new(24, 26), Alignment::Left);
    let mut left = 24;
    for (level, colour) in LEVELS {
        canvas.fill(Point::new(left, 52), Size::new(14, 14), colour);
        left = canvas.write(&say(level.message_id()), Point::new(left + 22, 59), Alignment::Left) + 24;
    }

    let busiest = stats.days.iter().map(|day| day.values().sum()).max().unwrap_or(0);
    let step = round_step(busiest);
    let height_at = |count: u64| {
        PLOT.top_left.y + PLOT.size.height as i32
            - (count * u64::from(PLOT.size.height) / (step * GRID_LINES)) as i32
    };
    for count in (0..=GRID_LINES).map(|line| line * step) {
        canvas.fill(Point::new(PLOT.top_left.x, height_at(count)), Size::new(PLOT.size.width, 1), GRID);
        canvas.write(
            &count.to_string(),
            Point::new(PLOT.top_left.x - 10, height_at(count)),
            Alignment::Right,
        );
    }

    let days = stats.days.len().max(1);
    let width = (PLOT.size.width * 3 / 4 / days as u32).clamp(1, 90);
    for (position, day) in stats.days.iter().enumerate() {
        let middle = PLOT.top_left.x + (PLOT.size.width as usize * (2 * position + 1) / (2 * days)) as i32;
        let mut below = 0;
        for (level, colour) in LEVELS {
            let above = below + day.get(&level).copied().unwrap_or(0);
            let size = Size::new(width, height_at(below).abs_diff(height_at(above)));
            canvas.fill(Point::new(middle - width as i32 / 2, height_at(above)), size, colour);
            below = above;
        }
        if (days - 1 - position).is_multiple_of(days.div_ceil(MOST_DATES)) {
            let date = date(stats.since + DAY * position as u32);
            canvas.write(
                &date["2000-".len()..],
                Point::new(middle.min(SIZE.width as i32 - 30), height_at(0) + 22),
                Alignment::Center,
            );
        }
    }
    canvas.png()
}

/// As in 2026-01-31, in UTC.
pub(super) fn date(time: SystemTime) -> String {
    chrono::DateTime::<chrono::Utc>::from(time).date_naive().to_string()
}

/// The smallest of 1, 2, 5, 10, 20… whose grid reaches `most`.
fn round_step(most: u64) -> u64 {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.find(|step| step * GRID_LINES >= most).unwrap_or(most)
}

struct Canvas(Vec<Rgb888>);

impl Canvas {
    fn fill(&mut self, corner: Point, size: Size, colour: Rgb888) {
        let Ok(()) = self.fill_solid(&Rectangle::new(corner, size), colour);
    }

    /// Gives the x at which the text ends.
    fn write(&mut self, text: &str, at: Point, alignment: Alignment) -> i32 {
        let layout = TextStyleBuilder::new().alignment(alignment).baseline(Baseline::Middle).build();
        let Ok(end) =
            Text::with_text_style(text, at, MonoTextStyle::new(&FONT_10X20, INK), layout).draw(self);
        end.x
    }

    /// The png crate would add a second copy of the compressor, for three fixed chunks.
    fn png(&self) -> std::io::Result<Vec<u8>> {
        const NO_FILTER: u8 = 0;
        const EIGHT_BIT_RGB: [u8; 5] = [8, 2, 0, 0, 0];
        let mut pixels = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
        for row in self.0.chunks(SIZE.width as usize) {
            let colours = row.iter().flat_map(|colour| [colour.r(), colour.g(), colour.b()]);
            pixels.write_all(&[NO_FILTER].into_iter().chain(colours).collect::<Vec<_>>())?;
        }
        let header = [&SIZE.width.to_be_bytes()[..], &SIZE.height.to_be_bytes(), &EIGHT_BIT_RGB].concat();
        let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
        for (name, data) in [(b"IHDR", header), (b"IDAT", pixels.finish()?), (b"IEND", Vec::new())] {
            let chunk = [&name[..], &data].concat();
            let mut checksum = flate2::Crc::new();
            checksum.update(&chunk);
            file.extend(
                [&(data.len() as u32).to_be_bytes()[..], &chunk, &checksum.sum().to_be_bytes()].concat(),
            );
        }
        Ok(file)
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        SIZE
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(point, colour) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.0[(point.y * SIZE.width as i32 + point.x) as usize] = colour;
        }
        Ok(())
    }
}
