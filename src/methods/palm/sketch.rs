//! A rough comparison that is far quicker than the real one, to put a gallery in order.

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::code::{CELLS, Code, LAYERS};
use super::elastic::{SCALE_STEP, TURN_STEP};
use super::surface::{AGREEMENT, Surface};
use super::tree;
use super::warp::{CENTRE, direction_steps};

/// A sketch keeps every second cell of the coarse layer, in four by four blocks.
const BLOCKS: usize = 16;
const BLOCK: usize = 64;
/// Shifts along each axis, two cells apart.
const SHIFTS: usize = 8;
/// Stands for a cell without skin.
const BLANK: u8 = 16;

/// Four signs for each kept cell, block by block. Neighbours keep different directions.
#[derive(Debug, Clone, PartialEq)]
pub struct Sketch([u8; BLOCKS * BLOCK]);

/// Where a sketch's cell lies in a code, and whether it keeps the odd directions.
fn place(index: usize) -> (usize, usize, bool) {
    let (block, cell) = (index / BLOCK, index % BLOCK);
    let (column, row) = (block % 4 * 8 + cell % 8, block / 4 * 8 + cell / 8);
    (2 * column + row % 2, 2 * row, (column + row / 2) % 2 == 1)
}

fn four_signs(signs: Option<u8>, odd: bool) -> u8 {
    signs.map_or(BLANK, |signs| (0..4).map(|bit| (signs >> (2 * bit + u8::from(odd)) & 1) << bit).sum())
}

impl Sketch {
    pub fn of(code: &Code) -> Self {
        Self(std::array::from_fn(|index| {
            let (x, y, odd) = place(index);
            four_signs(code.layer(LAYERS - 1).cell(x, y), odd)
        }))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().filter(|_| bytes.iter().all(|&signs| signs <= BLANK)).map(Self)
    }
}

/// A probe's agreement with whatever each cell of a sketch may hold, at every shift. Comparing is then only adding.
pub struct Sieve(Vec<[[i8; SHIFTS * SHIFTS]; BLANK as usize + 1]>);

impl Sieve {
    /// `turn` is the probe's angle and scale against the references', as a complex number.
    pub fn new(probe: &Code, turn: Vec2) -> Self {
        let (layer, steps) = (probe.layer(LAYERS - 1), direction_steps(turn));
        let upright = |cell: usize| {
            let at = CENTRE + turn.rotate(Vec2::new((cell % CELLS) as f32, (cell / CELLS) as f32) - CENTRE) + 0.5;
            let inside = at.min_element() >= 0.0 && at.max_element() < CELLS as f32;
            Some(inside.then(|| layer.cell(at.x as usize, at.y as usize))??.rotate_right(steps))
        };
        let halves =
            [false, true].map(|odd| (0..CELLS * CELLS).map(|cell| four_signs(upright(cell), odd)).collect::<Vec<_>>());
        let tables = (0..BLOCKS * BLOCK).map(place).map(|(x, y, odd)| {
            let mut table = [[0; SHIFTS * SHIFTS]; _];
            for shift in 0..SHIFTS * SHIFTS {
                let [x, y] = [x + shift % SHIFTS * 2, y + shift / SHIFTS * 2].map(|at| at.wrapping_sub(SHIFTS - 1));
                let seen = if x < CELLS && y < CELLS { halves[usize::from(odd)][y * CELLS + x] } else { BLANK };
                // Halved, so that a block's sum fits a byte.
                for (row, agreement) in table.iter_mut().zip(AGREEMENT.get(usize::from(seen)).into_iter().flatten()) {
                    row[shift] = agreement / 2;
                }
            }
            table
        });
        Self(tables.collect())
    }

    /// The turns to try when none at all finds no match. Landmarks seldom get more than the scale wrong.
    pub fn other_turns(probe: &Code) -> Vec<Vec2> {
        let reach = if probe.side.is_some() { 0 } else { 2 };
        let steps =
            (-reach..=reach).flat_map(|turn| (-1..=1).map(move |scale| (turn, scale))).filter(|&steps| steps != (0, 0));
        steps.map(|(turn, scale)| Vec2::from_angle(turn as f32 * TURN_STEP) * SCALE_STEP.powi(scale)).collect()
    }

    /// The higher, the likelier that the sketch is of the probe's palm.
    pub fn likeness(&self, sketch: &Sketch) -> f32 {
        dispatch!(Level::new(), _ => tree::merge(&self.surfaces(sketch)).0)
    }

    #[inline(always)]
    fn surfaces(&self, sketch: &Sketch) -> [Surface<SHIFTS>; BLOCKS] {
        let mut surfaces = [[[0; SHIFTS]; SHIFTS]; BLOCKS];
        let (tables, cells) = (self.0.as_chunks::<BLOCK>().0, sketch.0.as_chunks::<BLOCK>().0);
        for (block, surface) in surfaces.iter_mut().enumerate() {
            let mut sums = [0i8; SHIFTS * SHIFTS];
            for cell in 0..BLOCK {
                let agreements = &tables[block][cell][usize::from(cells[block][cell].min(BLANK))];
                for shift in 0..SHIFTS * SHIFTS {
                    sums[shift] = sums[shift].saturating_add(agreements[shift]);
                }
            }
            // Scaled up, so that the costs of straying keep their fractions.
            for (shift, wide) in surface.as_flattened_mut().iter_mut().enumerate() {
                *wide = i16::from(sums[shift]) << 3;
            }
        }
        surfaces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_code_is_more_like_its_own_sketch_than_others_are() {
        let code = Code { skin: vec![255; CELLS * CELLS / 8], ..Code::random(0) };
        let mut shifted = code.clone();
        shifted.signs.rotate_right(3 * CELLS + 5);
        let sieve = Sieve::new(&shifted, Vec2::X);
        let own = Sketch::from_bytes(Sketch::of(&code).as_bytes()).unwrap();
        assert!((1..50).all(|other| sieve.likeness(&Sketch::of(&Code::random(other))) < sieve.likeness(&own) / 2.0));
    }

    #[test]
    fn bytes_that_are_no_sketch_are_refused() {
        assert_eq!(Sketch::from_bytes(&[0; 10]), None);
        assert_eq!(Sketch::from_bytes(&[BLANK + 1; BLOCKS * BLOCK]), None);
    }
}
