//! How each attribute is spread over each species.

use super::attributes::AttributeTotals;
use crate::{
    Readback, Scenario, Simulation,
    gpu::{Query, Shader},
    simulation::{
        passes::{Parameters, Pass, Program},
        space,
        totals::reduction,
        with_attributes,
    },
    wgsl::from_shader,
};

const BINS: usize = from_shader!("measure/histogram", BINS);
/// Of the struct `Bins` there.
const WORDS: usize = 2 + BINS;

/// The members of one species, by one attribute.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Histogram {
    /// Where the first bin begins.
    pub low: f64,
    pub width: f64,
    /// Up to the last bin that holds somebody.
    pub counts: Vec<u32>,
}

impl Histogram {
    fn new(words: &[u32]) -> Self {
        let [first, width] = [words[0], words[1]].map(|word| f64::from(f32::from_bits(word)));
        let filled = words[2..].iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        Self { low: first * width, width, counts: words[2..][..filled].to_vec() }
    }
}

/// None, if there are no attributes.
pub(in crate::simulation) fn histogram_shaders(scenario: &Scenario) -> (Parameters, Vec<Shader>) {
    let (attributes, (none, constants)) = (scenario.attribute_names().len(), Parameters::new([], space(scenario)));
    let constants = with_attributes(constants, scenario);
    let entries = [("measure/attributes", "measure_attribute_ranges"), ("measure/histogram", "count_attribute_bins")];
    let shaders = entries.map(|(module, name)| Shader::compute(module, name, constants.clone()));
    (none, shaders.into_iter().filter(|_| attributes > 0).collect())
}

impl Simulation {
    /// Asks for one for each attribute of the first species, then of the next, and so on.
    pub(crate) fn read_histograms(&self) -> Readback<Vec<Histogram>> {
        let (gpu, scenario, (none, shaders)) = (&self.gpu, self.scenario(), histogram_shaders(self.scenario()));
        let count = (scenario.species.len() * scenario.attribute_names().len()) as u64;
        let totals = gpu.storage("read_histograms::totals", count * size_of::<AttributeTotals>() as u64);
        let histograms = gpu.storage("read_histograms::histograms", count * 4 * WORDS as u64);
        let parts = self.slots().zip(0..).map(|(slots, species)| reduction(slots, species));
        let passes_over = |part| shaders.iter().map(move |shader| (shader.clone(), part));
        let passes = parts.flat_map(passes_over).map(|(shader, part)| Pass::new(shader, part.stride, part, &none));
        let bindings = self.bindings.with("attribute_totals", &totals).with("histograms", &histograms);
        let (mut program, mut encoder) = (Program::new(gpu), gpu.encoder("Simulation::read_histograms"));
        if let Err(error) = program.set_passes(gpu, passes.collect(), &bindings) {
            return gpu.failed_read(error);
        }
        program.record_within(gpu, &mut encoder, f64::INFINITY, &mut 0.0);
        let words = Query::<Vec<u32>>::values(&histograms, count * WORDS as u64);
        words.map(|words| words.chunks(WORDS).map(Histogram::new).collect()).ask_after(gpu, encoder)
    }
}

#[test]
fn the_bins_hold_the_living_by_their_values() {
    let text = "world.size = [99, 99]
        species.none = { count = 0, attributes = { a = 1 } }
        [species.boid]
        count = 30000
        lifespan = 2
        arrivals = 9000
        attributes = { a = { mean = -3, spread = 2 }, b = 7, c = { min = -1e9, max = 1e9 }, d = { share = 0.1 } }";
    let scenario = Scenario::from_toml(text, "test").unwrap();
    let mut simulation = Simulation::new(&crate::Gpu::new().unwrap(), &scenario).unwrap();
    simulation.run(3).unwrap();
    let (state, histograms) = (simulation.read_state().wait().unwrap(), simulation.read_histograms().wait().unwrap());
    assert!(histograms[..4].iter().all(|histogram| histogram.counts.is_empty()));
    for (Histogram { low, width, counts }, values) in histograms[4..].iter().zip(state.attributes.values()) {
        let mut expected = vec![0; counts.len()];
        values.iter().for_each(|&value| expected[((f64::from(value) - low) / width) as usize] += 1);
        assert_eq!((counts, values.len()), (&expected, 18000));
        assert!(counts[0] > 0 && (counts.len() > 31 || values.iter().all(|&value| value == 7.0)));
    }
}
