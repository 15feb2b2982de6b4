//! Which colour of the console each RGB colour stands for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use nestegg_ppu::Palette;

use super::colours::{BLACK, usual};
use super::{Drawing, Result, Rgb, known_palettes};

/// Colours whose channels differ by no more than this look the same.
const UNSEEN_DIFFERENCE: u8 = 4;
/// A picture with more colours than the console has cannot keep them apart.
const MOST_KEPT_APART: usize = 64;

/// What the console's colours look like in one program.
type Table = [Rgb; 64];
/// How many pixels of a picture have each colour.
type Counts = BTreeMap<Rgb, usize>;

/// The console's colour for each RGB colour of some pictures. It is the same in all of them.
///
/// A colour of a palette that artists use keeps its number there. Those are the palettes of
/// nestegg, FCEUX, Mesen, NEXXT, YY-CHR and Aseprite, and the usual one on the web. Any other colour
/// becomes the nearest one that no different colour of the same picture has taken.
/// [`changes`](Self::changes) lists the colours that an author should hear about.
#[derive(Clone, Debug)]
pub struct ColourMap {
    /// The pictures' own palette if they have one, nestegg's, and those that were recognised, the
    /// likeliest first. Nearness is measured in the first of all.
    tables: Vec<Table>,
    chosen: HashMap<Rgb, u8>,
    /// The nearest number of each shade that was given another.
    displaced: HashMap<Rgb, u8>,
}

impl ColourMap {
    /// Chooses colours for `pictures`, each of which may be in several pieces. Give `palette` if
    /// they were drawn in one of their own.
    ///
    /// # Errors
    /// If a picture has more colours than any pixel art.
    pub fn new(pictures: &[&[Drawing]], palette: Option<&Palette>) -> Result<Self> {
        let mut counts = vec![Counts::new(); pictures.len()];
        for (pieces, counts) in pictures.iter().zip(&mut counts) {
            for piece in *pieces {
                piece.count_colours(counts)?;
            }
        }
        let table = |palette: &Palette| std::array::from_fn(|number| palette.rgb(number as u8));
        let mut tables = Vec::from_iter(palette.map(table));
        tables.push(table(&Palette::default()));
        tables.extend(recognise(&counts));
        let mut map = Self {
            tables,
            chosen: HashMap::new(),
            displaced: HashMap::new(),
        };
        counts.retain(|picture| picture.len() <= MOST_KEPT_APART);
        for shade in Assignment::new(&map, &counts).finish() {
            let nearest = map.number(shade.colours[0]);
            if shade.number != nearest {
                map.displaced.insert(shade.colours[0], nearest);
            }
            for rgb in shade.colours {
                map.chosen.insert(rgb, shade.number);
            }
        }
        Ok(map)
    }

    /// The console's colour for `rgb`, from `$00` to `$3F`.
    pub fn number(&self, rgb: [u8; 3]) -> u8 {
        let known = self.chosen.get(&rgb).copied().or_else(|| self.exact(rgb));
        known.unwrap_or_else(|| self.nearest(rgb, |_| true).unwrap_or(BLACK))
    }

    /// The number that is nearest to `rgb`, if it was given another to keep it apart.
    pub(super) fn displaced_from(&self, rgb: Rgb) -> Option<u8> {
        self.displaced.get(&rgb).copied()
    }

    /// Whether it is in one of the palettes that the pictures are drawn in.
    pub(super) fn is_known(&self, rgb: Rgb) -> bool {
        self.exact(rgb).is_some()
    }

    fn exact(&self, rgb: Rgb) -> Option<u8> {
        let find = |table: &Table| table.iter().position(|&entry| entry == rgb);
        let number = self.tables.iter().find_map(find)?;
        Some(usual(number as u8))
    }

    fn nearest(&self, rgb: Rgb, is_free: impl Fn(u8) -> bool) -> Option<u8> {
        let free = (0..64).filter(|&number| is_free(usual(number)));
        free.min_by_key(|&number| self.distance(rgb, number))
            .map(usual)
    }

    /// Plain RGB distance, squared. On art drawn in other emulators' palettes, it finds the colour
    /// that was meant more often than Oklab does.
    fn distance(&self, rgb: Rgb, number: u8) -> u32 {
        let pairs = self.tables[0][usize::from(number)].into_iter().zip(rgb);
        pairs.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    }
}

pub(super) fn look_alike(one: Rgb, other: Rgb) -> bool {
    let mut channels = one.into_iter().zip(other);
    channels.all(|(a, b)| a.abs_diff(b) <= UNSEEN_DIFFERENCE)
}

/// The known palettes that the pictures are drawn in. The one with most of their colours is first.
fn recognise(pictures: &[Counts]) -> Vec<Table> {
    let rgb = |entry: u32| [16, 8, 0].map(|shift| (entry >> shift) as u8);
    let mut tables = Vec::from(known_palettes::ALL.map(|table| table.map(rgb)));
    // Any picture may share a grey with a palette by chance, so greys count only if all of them
    // match. Black and white tell nothing.
    let is_grey = |&[red, green, blue]: &Rgb| red == green && green == blue;
    tables.retain(|table| {
        pictures.iter().any(|picture| {
            let has_hue = |entry| !is_grey(entry) && picture.contains_key(entry);
            let telling = picture
                .keys()
                .filter(|rgb| ![[0; 3], [u8::MAX; 3]].contains(rgb));
            let mut telling = telling.peekable();
            let has_all = telling.peek().is_some() && telling.all(|rgb| table.contains(rgb));
            has_all || table.iter().any(has_hue)
        })
    });
    tables.sort_by_cached_key(|table| {
        let is_used = |entry: &&Rgb| pictures.iter().any(|picture| picture.contains_key(*entry));
        Reverse(table.iter().filter(is_used).count())
    });
    tables
}

/// Colours that look the same, and so get one number.
struct Shade {
    /// The first is the one that is matched.
    colours: Vec<Rgb>,
    pictures: BTreeSet<usize>,
    /// It is from a known palette.
    is_fixed: bool,
    number: u8,
}

/// Gives the shades of each picture different numbers, as near to them as it can.
struct Assignment<'a> {
    map: &'a ColourMap,
    shades: Vec<Shade>,
    /// For each picture, how many of its shades have each number.
    taken: Vec<[usize; 64]>,
}

impl<'a> Assignment<'a> {
    fn new(map: &'a ColourMap, pictures: &[Counts]) -> Self {
        let mut colours: BTreeMap<Rgb, (usize, Vec<usize>)> = BTreeMap::new();
        for (picture, counts) in pictures.iter().enumerate() {
            for (&rgb, count) in counts {
                let (total, users) = colours.entry(rgb).or_default();
                *total += count;
                users.push(picture);
            }
        }
        let mut colours = Vec::from_iter(colours);
        colours.sort_by_cached_key(|&(rgb, (total, _))| (!map.is_known(rgb), Reverse(total)));

        let mut shades: Vec<Shade> = Vec::new();
        for (rgb, (_, users)) in colours {
            let is_fixed = map.is_known(rgb);
            let is_alike = |shade: &&mut Shade| !is_fixed && look_alike(shade.colours[0], rgb);
            if let Some(shade) = shades.iter_mut().find(is_alike) {
                shade.colours.push(rgb);
                shade.pictures.extend(users);
            } else {
                shades.push(Shade {
                    colours: vec![rgb],
                    pictures: BTreeSet::from_iter(users),
                    is_fixed,
                    number: map.number(rgb),
                });
            }
        }
        // The shades with the best matches choose first.
        shades.sort_by_key(|shade| {
            (
                !shade.is_fixed,
                map.distance(shade.colours[0], shade.number),
            )
        });
        Self {
            map,
            shades,
            taken: vec![[0; 64]; pictures.len()],
        }
    }

    fn finish(mut self) -> Vec<Shade> {
        let mut displaced = Vec::new();
        for index in 0..self.shades.len() {
            let shade = &self.shades[index];
            let mut number = shade.number;
            if !shade.is_fixed && !self.is_free(index, number) {
                let is_free = |number| self.is_free(index, number);
                number = self
                    .map
                    .nearest(shade.colours[0], is_free)
                    .unwrap_or(number);
                displaced.push(index);
            }
            self.assign(index, number);
        }
        // Choosing in turn can give the darker of two shades the lighter colour. Each swap lowers
        // the total distance, so this ends.
        while let Some(index) = displaced.pop() {
            if let Some(other) = (0..self.shades.len()).find(|&other| self.try_swap(index, other)) {
                displaced.extend([index, other]);
            }
        }
        self.shades
    }

    /// Swaps the numbers of two shades, if that is nearer and merges nothing.
    fn try_swap(&mut self, one: usize, other: usize) -> bool {
        let [first, second] = [&self.shades[one], &self.shades[other]];
        let cost = |[a, b]: [u8; 2]| {
            self.map.distance(first.colours[0], a) + self.map.distance(second.colours[0], b)
        };
        let before = [first.number, second.number];
        let swapped = [second.number, first.number];
        if first.is_fixed || second.is_fixed || cost(swapped) >= cost(before) {
            return false;
        }
        self.release(one);
        self.release(other);
        let is_possible = self.is_free(one, swapped[0]) && self.is_free(other, swapped[1]);
        let after = if is_possible { swapped } else { before };
        self.assign(one, after[0]);
        self.assign(other, after[1]);
        is_possible
    }

    fn is_free(&self, shade: usize, number: u8) -> bool {
        let mut pictures = self.shades[shade].pictures.iter();
        pictures.all(|&picture| self.taken[picture][usize::from(number)] == 0)
    }

    fn assign(&mut self, shade: usize, number: u8) {
        self.shades[shade].number = number;
        for &picture in &self.shades[shade].pictures {
            self.taken[picture][usize::from(number)] += 1;
        }
    }

    fn release(&mut self, shade: usize) {
        let shade = &self.shades[shade];
        for &picture in &shade.pictures {
            self.taken[picture][usize::from(shade.number)] -= 1;
        }
    }
}
