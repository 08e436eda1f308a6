//! A rough comparison that is a hundred times quicker than the real one, to put a gallery in order.

use fearless_simd::{Level, dispatch};

use super::code::{CELLS, Code, LAYERS};
use super::surface::{AGREEMENT, Surface};
use super::tree;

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

fn four_signs(code: &Code, x: usize, y: usize, odd: bool) -> u8 {
    let signs = (x < CELLS && y < CELLS).then(|| code.layer(LAYERS - 1).cell(x, y)).flatten();
    signs.map_or(BLANK, |signs| (0..4).map(|bit| (signs >> (2 * bit + u8::from(odd)) & 1) << bit).sum())
}

impl Sketch {
    pub fn of(code: &Code) -> Self {
        Self(std::array::from_fn(|index| {
            let (x, y, odd) = place(index);
            four_signs(code, x, y, odd)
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
    pub fn new(probe: &Code) -> Self {
        let halves = [false, true]
            .map(|odd| (0..CELLS * CELLS).map(|i| four_signs(probe, i % CELLS, i / CELLS, odd)).collect::<Vec<_>>());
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

    /// The higher, the likelier that the sketch is of the probe's palm.
    pub fn likeness(&self, sketch: &Sketch) -> f32 {
        dispatch!(Level::new(), _ => tree::merge(&self.surfaces(sketch)).0)
    }

    #[inline(always)]
    fn surfaces(&self, sketch: &Sketch) -> [Surface<SHIFTS>; BLOCKS] {
        let mut surfaces = [[[0; SHIFTS]; SHIFTS]; BLOCKS];
        for ((surface, tables), cells) in surfaces.iter_mut().zip(self.0.chunks(BLOCK)).zip(sketch.0.chunks(BLOCK)) {
            let mut sums = [0i8; SHIFTS * SHIFTS];
            for (table, &signs) in tables.iter().zip(cells) {
                for (sum, agreement) in sums.iter_mut().zip(&table[usize::from(signs)]) {
                    *sum = sum.saturating_add(*agreement);
                }
            }
            for (wide, sum) in surface.as_flattened_mut().iter_mut().zip(sums) {
                *wide = i16::from(sum) * 8;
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
        let sieve = Sieve::new(&shifted);
        let own = Sketch::from_bytes(Sketch::of(&code).as_bytes()).unwrap();
        assert!((1..50).all(|other| sieve.likeness(&Sketch::of(&Code::random(other))) < sieve.likeness(&own) / 2.0));
    }

    #[test]
    fn bytes_that_are_no_sketch_are_refused() {
        assert_eq!(Sketch::from_bytes(&[0; 10]), None);
        assert_eq!(Sketch::from_bytes(&[BLANK + 1; BLOCKS * BLOCK]), None);
    }
}
