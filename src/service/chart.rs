//! Draws the replies of each day, stacked by level, as a PNG.

use std::time::SystemTime;

use anyhow::anyhow;
use plotters::prelude::*;
use plotters::style::register_font;

use super::Stats;
use crate::confidence::Level;
use crate::ledger::DAY;

const SIZE: (u32, u32) = (900, 440);
const HEAD_HEIGHT: u32 = 80;
const MOST_DATES: usize = 7;
const FONT: &str = "sans-serif";

const BACKGROUND: RGBColor = RGBColor(0x2B, 0x2D, 0x31);
const GRID: RGBColor = RGBColor(0x44, 0x47, 0x4D);
const INK: RGBColor = RGBColor(0xDB, 0xDE, 0xE1);
/// From the bottom of a bar up, in the colours of the replies.
const LEVELS: [(Level, RGBColor); 4] = [
    (Level::High, RGBColor(0x2E, 0xA0, 0x43)),
    (Level::Medium, RGBColor(0x38, 0x8B, 0xFD)),
    (Level::Low, RGBColor(0xD2, 0x99, 0x22)),
    (Level::None, RGBColor(0x8B, 0x94, 0x9E)),
];

/// `say` words a message id.
pub(crate) fn chart(stats: &Stats, say: impl Fn(&'static str) -> String) -> anyhow::Result<Vec<u8>> {
    let mut pixels = vec![0; (3 * SIZE.0 * SIZE.1) as usize];
    draw(&mut pixels, stats, say)?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIZE.0, SIZE.1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}

fn draw(pixels: &mut [u8], stats: &Stats, say: impl Fn(&'static str) -> String) -> anyhow::Result<()> {
    // A server may have no fonts.
    register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
        .map_err(|_| anyhow!("the font is damaged"))?;
    let text = (FONT, 20).into_font().color(&INK);
    let whole = BitMapBackend::with_buffer(pixels, SIZE).into_drawing_area();
    whole.fill(&BACKGROUND)?;
    let (head, body) = whole.split_vertically(HEAD_HEIGHT);
    head.draw_text(&say("chart-title"), &text, (24, 16))?;
    let mut left = 24;
    for (level, colour) in LEVELS {
        let name = say(level.message_id());
        head.draw(&Rectangle::new([(left, 52), (left + 14, 66)], colour.filled()))?;
        head.draw_text(&name, &text, (left + 22, 54))?;
        left += 46 + head.estimate_text_size(&name, &text)?.0 as i32;
    }

    let busiest = stats.days.iter().map(|day| day.values().sum()).max().unwrap_or(0);
    let mut plot = ChartBuilder::on(&body)
        .margin(16)
        .margin_right(32)
        .x_label_area_size(32)
        .y_label_area_size(60)
        .build_cartesian_2d(-0.5..stats.days.len().max(1) as f64 - 0.5, 0..busiest.max(4))?;
    let day_at = |position: &f64| match position.fract() == 0.0 && *position >= 0.0 {
        true => date(stats.since + DAY * *position as u32)["2000-".len()..].to_owned(),
        false => String::new(),
    };
    plot.configure_mesh()
        .disable_x_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .axis_style(GRID)
        .set_all_tick_mark_size(4)
        .label_style(text)
        .x_labels(MOST_DATES)
        .y_labels(6)
        .x_label_formatter(&day_at)
        .draw()?;
    for (position, day) in stats.days.iter().enumerate() {
        let (middle, mut below) = (position as f64, 0);
        plot.draw_series(LEVELS.iter().filter_map(|(level, colour)| {
            let above = below + day.get(level).filter(|count| **count > 0)?;
            let corners = [(middle - 0.375, std::mem::replace(&mut below, above)), (middle + 0.375, above)];
            Some(Rectangle::new(corners, colour.filled()))
        }))?;
    }
    Ok(whole.present()?)
}

/// As in 2026-01-31, in UTC.
pub(super) fn date(time: SystemTime) -> String {
    chrono::DateTime::<chrono::Utc>::from(time).date_naive().to_string()
}
