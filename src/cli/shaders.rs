//! `murmur shaders`

use std::{collections::HashMap, io::Write, path::PathBuf};

use anyhow::Result;
use indexmap::IndexMap;

use super::start::StartArgs;
use crate::{
    Scenario, Simulation, Warning, WarningKind,
    gpu::{DepthTest, Kernels, Shader, Target},
    output::extension,
    packed::{Follower, Packer},
    render::{Budget, Hosting, Shaders},
    session::{
        bad_input,
        outputs::{Content, Outputs},
    },
    simulation::{Laps, assigning_shader, run_shaders, submitting_shaders},
};

const EXAMPLES: &str = "Examples:
  murmur shaders starlings --out wgsl
  murmur shaders mine.toml --set world.edges=open --out wgsl";

/// Writes each shader that stepping, measuring and drawing would use, as WGSL. It needs no GPU
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ShadersArgs {
    #[command(flatten)]
    start: StartArgs,
    /// The folder to write into, which is made if it is missing
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

impl ShadersArgs {
    pub fn run(self) -> Result<()> {
        let options = self.start.options();
        let start = options.open()?;
        let scenario = start.counted_scenario();
        let mut names_by_text = IndexMap::new();
        for shader in all(&scenario)?.into_iter().collect::<indexmap::IndexSet<_>>() {
            names_by_text.entry(shader.bundle()?.wgsl).or_insert(shader.name());
        }
        let folder = self.out.display();
        std::fs::create_dir_all(&self.out)
            .map_err(|error| bad_input(format!("can't make the folder {folder}: {error}")))?;
        let mut variants = HashMap::new();
        let path = |name| match variants.entry(name).and_modify(|count| *count += 1).or_insert(1) {
            1 => self.out.join(format!("{name}.wgsl")),
            variant => self.out.join(format!("{name}-{variant}.wgsl")),
        };
        let (paths, mut outputs): (Vec<_>, _) =
            (names_by_text.values().map(path).collect(), Outputs::new(&options, &start));
        outputs.warnings.extend(start.warnings);
        paths.iter().try_for_each(|path| outputs.claim("--out", path, Content::Shader))?;
        for (path, text) in paths.iter().zip(names_by_text.keys()) {
            let mut file = outputs.open(path)?;
            file.write_all(text.as_bytes())?;
            file.finish()?;
        }
        let found = self.out.read_dir()?.filter_map(|entry| Some(entry.ok()?.path()));
        let strays = found.filter(|path| extension(path) == "wgsl" && !paths.contains(path)).count();
        let message = format!("{strays} other .wgsl files were there before, and are not this scenario's");
        outputs.warnings.extend((strays > 0).then(|| Warning::new(WarningKind::Output, &folder, message)));
        log::info!("{} shaders are in {folder}", names_by_text.len());
        Ok(())
    }
}

fn all(scenario: &Scenario) -> Result<Vec<Shader>> {
    let mut all = Vec::new();
    for kernels in Kernels::forced()?.map_or(vec![Kernels::Gpu, Kernels::Cpu], |forced| vec![forced]) {
        all.extend(Simulation::shaders(scenario, kernels, true).chain(run_shaders(scenario, kernels)));
    }
    all.extend(submitting_shaders().chain([assigning_shader(scenario)]));
    all.extend(Laps::shaders(scenario).into_iter().filter(|_| scenario.world.wraps()));
    let inspects = scenario.look.inspect.is_some();
    let test = DepthTest { format: Target::DEPTH, compare: wgpu::CompareFunction::Greater };
    let hosted = |samples| {
        let host = Hosting { depth: Some((test, samples)), has_lighting: samples > 1, draws_scenery: samples == 1 };
        (true, inspects, (scenario.dimensions() == 3).then_some(host))
    };
    for samples in [Budget::FILM.samples, Budget::SAMPLES_IN_SOFTWARE] {
        let plain = Shaders::new(scenario, wgpu::TextureFormat::Rgba8Unorm, samples);
        for (is_transparent, is_inspecting, host) in
            [(false, false, None), (false, true, None), (true, inspects, None), hosted(samples)]
        {
            all.extend(Shaders { is_transparent, is_inspecting, host, ..plain }.all());
        }
        all.extend(plain.of_poses());
    }
    all.extend(Packer::shaders(scenario).chain([Follower::shader(scenario)]));
    Ok(all)
}
