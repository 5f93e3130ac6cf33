//! A mesh, a picture, a sky or a camera as its files have it. What is made of it is made once, when it is first needed.

use std::{
    cell::RefCell,
    io,
    sync::{Arc, Mutex, OnceLock, PoisonError, Weak},
};

use glam::Vec3;

use super::{
    CameraPath, Clip, Clips, Creature, DistanceField, Filling, MAX_ASSET_BYTES, Model, Panorama, Parsed,
    distance_field,
    mask::Mask,
    mesh::Mesh,
    readers::{self, Contents, Figure, extension},
};

/// A file's name and contents.
pub(crate) type SourceFile = (String, Arc<[u8]>);

pub(crate) struct Asset {
    /// Its own file, and then those that it names.
    pub sources: Vec<SourceFile>,
    /// What reading it left out.
    pub remarks: Vec<String>,
    figure: Figure,
    /// For two and for three dimensions.
    distance_fields: [OnceLock<Arc<DistanceField>>; 2],
    fillings: [OnceLock<Arc<Filling>>; 2],
    pub clip_names: Vec<String>,
    creatures: Mutex<Vec<(Fitting, Parsed<Arc<Creature>>)>>,
    panorama: OnceLock<Parsed<Arc<Panorama>>>,
    camera_path: OnceLock<Parsed<CameraPath>>,
}

/// Among a file's clips, those for moving, gliding and sitting.
type ClipPlaces = [Option<usize>; 3];
/// With the way that the nose points.
type Fitting = (ClipPlaces, Vec3);

impl Asset {
    pub const EXTENSIONS: [&str; 8] = ["gltf", "glb", "obj", "stl", "png", "svg", "hdr", "exr"];

    /// The ending of `name` tells the format. `read` gets that name, and those of other files from the same start.
    pub fn read(name: &str, read: impl FnMut(&str) -> io::Result<Arc<[u8]>>) -> Parsed<Arc<Self>> {
        let reading = RefCell::new((read, Vec::<SourceFile>::new()));
        let fetch = |name: &str| {
            let (read, sources) = &mut *reading.borrow_mut();
            if let Some((_, bytes)) = sources.iter().find(|(known, _)| known == name) {
                return Ok(bytes.clone());
            }
            let bytes = read(name).map_err(|error| error.to_string())?;
            if sources.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() + bytes.len() > MAX_ASSET_BYTES {
                return Err(format!("it has more than the {} MiB allowed", MAX_ASSET_BYTES >> 20));
            }
            sources.push((name.to_owned(), bytes.clone()));
            Ok(bytes)
        };
        let Contents { figure, remarks, clip_names } = readers::figure(name, &fetch)?;
        if let Figure::Mesh(model) = &figure {
            distance_field::check_work(&Mesh::of(model).checked()?)?;
        }
        let (sources, (distance_fields, fillings, creatures, panorama, camera_path)) =
            (reading.into_inner().1, Default::default());
        Ok(Self { sources, remarks, figure, distance_fields, fillings, clip_names, creatures, panorama, camera_path }
            .shared())
    }

    /// Whether a file of this name is one by itself. A JPEG is more likely a mesh's texture.
    pub fn has_name_of_one(name: &str) -> bool {
        Self::EXTENSIONS.contains(&extension(name).as_str())
    }

    /// One of the same files that is still in use serves instead, so that a reload makes no distance field anew.
    fn shared(self) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Asset>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|asset| asset.strong_count() > 0);
        in_use.iter().filter_map(Weak::upgrade).find(|asset| **asset == self).unwrap_or_else(|| {
            let asset = Arc::new(self);
            in_use.push(Arc::downgrade(&asset));
            asset
        })
    }

    /// `None` unless it is a mesh.
    pub fn model(&self) -> Option<&Arc<Model>> {
        if let Figure::Mesh(model) = &self.figure { Some(model) } else { None }
    }

    /// A blank picture can start a field, but is no obstacle or form.
    pub fn check_shape(&self) -> Parsed<()> {
        match &self.figure {
            Figure::Mesh(_) => Ok(()),
            Figure::Picture(picture) => picture.check_shape(),
            Figure::Shapeless if self.is_gltf() => Err("it has no triangles".to_owned()),
            Figure::Shapeless => Err("it can only be a sky; a picture must be a PNG or an SVG".to_owned()),
        }
    }

    /// Its file, if that is a PNG picture.
    pub fn png(&self) -> Option<&[u8]> {
        self.sources.first().filter(|(name, _)| extension(name) == "png").map(|(_, bytes)| &**bytes)
    }

    /// Its model as a boid. `forward` is an axis.
    pub fn creature(&self, places: ClipPlaces, forward: Vec3) -> Parsed<Arc<Creature>> {
        let mut made = self.creatures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, creature)) = made.iter().find(|(fitting, _)| *fitting == (places, forward)) {
            return creature.clone();
        }
        let creature = self.fit(places, forward).map(Arc::new);
        made.push(((places, forward), creature.clone()));
        creature
    }

    fn fit(&self, places: ClipPlaces, forward: Vec3) -> Parsed<Creature> {
        self.check_shape()?;
        let (model, kept) = readers::simplified(self.model().ok_or("it is a picture; give a mesh")?)?;
        let [moving, gliding, sitting] = places.map(|place| {
            let play = |place| readers::clip(&self.sources[0].0, place, &kept, &|name| self.source(name));
            place.map(play).transpose()
        });
        let moving = moving?.unwrap_or(Clip { frames: vec![model.vertices.clone()], seconds: 1.0 });
        Creature::fitted(model, Clips { moving, gliding: gliding?, sitting: sitting?, diving: None }, forward)
    }

    pub fn panorama(&self) -> Result<&Arc<Panorama>, &String> {
        self.panorama.get_or_init(|| readers::panorama(&self.sources[0].1).map(Arc::new)).as_ref()
    }

    pub fn camera_path(&self) -> Result<&CameraPath, &String> {
        let read = || match self.is_gltf() {
            true => readers::camera_path(&self.sources[0].0, &|name| self.source(name)),
            false => Err("expected a .gltf or .glb file".to_owned()),
        };
        self.camera_path.get_or_init(read).as_ref()
    }

    fn is_gltf(&self) -> bool {
        matches!(extension(&self.sources[0].0).as_str(), "gltf" | "glb")
    }

    fn source(&self, name: &str) -> Parsed<Arc<[u8]>> {
        let known = self.sources.iter().find(|(known, _)| known == name);
        known.map(|(_, bytes)| bytes.clone()).ok_or_else(|| "it was not read".to_owned())
    }

    /// In two dimensions a mesh is its outline, as seen from the front.
    pub fn distance_field(&self, dimensions: usize) -> &Arc<DistanceField> {
        self.distance_fields[dimensions - 2].get_or_init(|| {
            Arc::new(match &self.figure {
                Figure::Mesh(model) if dimensions == 3 => DistanceField::of_mesh(&Mesh::of(model)),
                Figure::Mesh(model) => DistanceField::of_mask(&Mask::from_front(&Mesh::of(model))),
                Figure::Picture(picture) => DistanceField::of_mask(&picture.outline),
                Figure::Shapeless => unreachable!("`check_shape` refuses it"),
            })
        })
    }

    pub fn filling(&self, dimensions: usize) -> &Arc<Filling> {
        self.fillings[dimensions - 2].get_or_init(|| {
            Arc::new(match &self.figure {
                Figure::Mesh(_) if dimensions == 3 => Filling::of_distances(self.distance_field(3)),
                Figure::Mesh(model) => Filling::of_mask(&Mask::from_front(&Mesh::of(model))),
                Figure::Picture(picture) => Filling::of_mask(picture.form()),
                Figure::Shapeless => Filling::default(),
            })
        })
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        self.sources == other.sources
    }
}

/// With this, two `Arc`s of one asset are found equal without a look at its bytes.
impl Eq for Asset {}

impl std::fmt::Debug for Asset {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_map().entries(self.sources.iter().map(|(name, bytes)| (name, bytes.len()))).finish()
    }
}
