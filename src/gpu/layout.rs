//! Rust structs with the layout of a WGSL struct.

/// Declares a struct that shaders read. A test has a shader read each of its fields from the WGSL struct of the
/// same name. Fields that start with `_` are padding.
macro_rules! gpu_struct {
    ($(#[$doc:meta])* $name:ident in $($rest:tt)+) => {
        $crate::gpu::gpu_struct!($(#[$doc])* pub(crate) $name in $($rest)+);
    };
    ($(#[$doc:meta])* $vis:vis $name:ident in $file:literal { $($(#[$field_doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name {
            $($(#[$field_doc])* pub $field: $type,)+
        }

        #[cfg(test)]
        #[allow(non_snake_case)]
        #[test]
        fn $name() {
            let fields = [$((stringify!($field), std::mem::offset_of!($name, $field))),+];
            $crate::gpu::assert_same_layout($file, stringify!($name), size_of::<$name>(), &fields);
        }
    };
}
pub(crate) use gpu_struct;

#[cfg(test)]
pub(crate) use check::assert_same_layout;

#[cfg(test)]
mod check {
    use std::{fmt::Write, sync::LazyLock};

    use naga::{ArraySize, Handle, Module, Type, TypeInner};

    use crate::gpu::{self, Bindings, Constants, Dispatch, Gpu, Shader, shader::file_text};

    /// The bits of 2.0. Test words count up from here, so that each is also a normal float.
    const TWO: u32 = 2.0_f32.to_bits();

    /// `fields` are the Rust struct's names and offsets.
    pub(crate) fn assert_same_layout(file: &str, name: &str, size: usize, fields: &[(&str, usize)]) {
        let bodies = file_text(file).unwrap().split("\nstruct ").skip(1).map(|rest| rest.split("\n}").next().unwrap());
        let constants = file_text(file).unwrap().lines().filter(|line| line.starts_with("const MOST_"));
        let structs = bodies.fold(constants.collect::<String>(), |structs, body| structs + "struct " + body + "\n}\n");
        // Members that only some shaders have come last, and the host writes them apart.
        let structs: String = structs.split_inclusive('\n').filter(|line| !line.contains("@if(")).collect();
        let module = naga::front::wgsl::parse_str(&structs).unwrap();
        let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
        let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is not a struct") };
        let fields: Vec<_> = fields.iter().filter(|(field, _)| !field.starts_with('_')).collect();
        assert_eq!((fields.len(), size), (members.len(), *span as usize));

        let mut words = Vec::new();
        for (&&(field, offset), member) in fields.iter().zip(members) {
            words.extend(words_in(&module, member.ty, &format!("given.{field}"), offset as u32));
        }
        let expected: Vec<u32> = words.iter().map(|(_, offset)| TWO + offset / 4).collect();
        assert_eq!(read_on_gpu(&structs, name, size, &words), expected);
    }

    /// An expression for each word of the value at `path`, with its offset.
    fn words_in(module: &Module, ty: Handle<Type>, path: &str, offset: u32) -> Vec<(String, u32)> {
        match &module.types[ty].inner {
            TypeInner::Scalar(_) => vec![(path.to_owned(), offset)],
            TypeInner::Atomic(_) => vec![(format!("atomicLoad(&{path})"), offset)],
            &TypeInner::Vector { size, .. } => {
                (0..size as u32).map(|axis| (format!("{path}[{axis}]"), offset + 4 * axis)).collect()
            }
            &TypeInner::Array { base, size: ArraySize::Constant(length), stride } => (0..length.get())
                .flat_map(|index| words_in(module, base, &format!("{path}[{index}]"), offset + stride * index))
                .collect(),
            TypeInner::Struct { members, .. } => {
                let path_of = |member: &naga::StructMember| format!("{path}.{}", member.name.as_ref().unwrap());
                members.iter().flat_map(|own| words_in(module, own.ty, &path_of(own), offset + own.offset)).collect()
            }
            other => panic!("{path} is a {other:?}"),
        }
    }

    /// Fills a struct with distinct words, and gives what a shader finds in it.
    fn read_on_gpu(structs: &str, name: &str, size: usize, words: &[(String, u32)]) -> Vec<u32> {
        static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
        let has_atomics = words.iter().any(|(word, _)| word.starts_with("atomic"));
        let space = if has_atomics { "storage, read_write" } else { "uniform" };
        let mut shader = format!(
            "{structs}var<{space}> given: {name};\n\
             var<storage, read_write> found: array<u32>;\n\
             @compute @workgroup_size(1) fn echo() {{\n"
        );
        for (index, (word, _)) in words.iter().enumerate() {
            writeln!(shader, "found[{index}] = bitcast<u32>({word});").unwrap();
        }
        let given = GPU.buffer("given", size as u64, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE);
        GPU.write(&given, 0, &(TWO..TWO + size as u32 / 4).collect::<Vec<_>>());
        let found = GPU.storage("found", 4 * words.len() as u64);
        let bindings = Bindings::from_pairs(&[("given", &given), ("found", &found)]);
        let module = gpu::Module::Text { name: name.into(), text: (shader + "}").into() };
        let echo = Dispatch::new(&GPU, &Shader::compute(module, "echo", Constants::default()), &bindings, 1).unwrap();
        let mut encoder = GPU.encoder("echo");
        echo.record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
        gpu::Query::values(&found, words.len() as u64).ask_after(&GPU, encoder).wait().unwrap()
    }
}
