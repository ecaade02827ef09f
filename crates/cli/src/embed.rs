//! Puts a compiled catalog into the gateway component.
//!
//! The gateway's data holds a slot: `MARKER`, then the catalog format that it reads, the catalog's
//! address and its length, as little-endian `u32`. The catalog becomes one more data segment, in pages
//! added to the end of the initial memory. Every other section is copied as it is.

use anyhow::{Context, Result, bail, ensure};
use porthole_catalog::{FORMAT, MARKER};
use wasm_encoder::{ConstExpr, DataCountSection, DataSection, Encode, MemorySection, MemoryType, SectionId};
use wasmparser::{BinaryReader, DataKind, DataSectionReader, MemorySectionReader, Operator};

const PAGE: u32 = 65536;
/// The address and the length in a gateway that has no catalog yet.
const UNPACKED: u32 = u32::MAX;
const MEMORY: u8 = SectionId::Memory as u8;
const DATA: u8 = SectionId::Data as u8;
const DATA_COUNT: u8 = SectionId::DataCount as u8;
/// A component's section that holds a core module.
const CORE_MODULE: u8 = 1;
const COMPONENT_HEADER: &[u8] = b"\0asm\x0d\0\x01\0";
const MODULE_HEADER: &[u8] = &wasm_encoder::Module::HEADER;

struct Segment {
    /// `None` for a passive segment.
    address: Option<u32>,
    bytes: Vec<u8>,
}

/// The component with `catalog` in the place of any that it had.
pub fn embed(component: &[u8], catalog: &[u8]) -> Result<Vec<u8>> {
    let body = component.strip_prefix(COMPONENT_HEADER).context("it is not a WebAssembly component")?;
    let mut output = COMPONENT_HEADER.to_vec();
    let mut found = false;
    for (id, content) in sections(body)? {
        let packed = if id == CORE_MODULE && !found { embed_in_module(content, catalog)? } else { None };
        found |= packed.is_some();
        output.push(id);
        packed.as_deref().unwrap_or(content).encode(&mut output);
    }
    ensure!(found, "it is not a Porthole gateway: it has no place for a catalog");
    Ok(output)
}

/// `None` if the module has no slot.
fn embed_in_module(module: &[u8], catalog: &[u8]) -> Result<Option<Vec<u8>>> {
    let sections = sections(module.strip_prefix(MODULE_HEADER).context("it is damaged")?)?;
    let section = |wanted| sections.iter().find(|(id, _)| *id == wanted).map(|(_, content)| *content);
    let (Some(memory), Some(data)) = (section(MEMORY), section(DATA)) else {
        return Ok(None);
    };
    let mut segments = read_segments(data)?;
    let Some([format, address_field, length_field]) = find_slot(&mut segments) else {
        return Ok(None);
    };
    let format = u32::from_le_bytes(*format);
    ensure!(
        format == FORMAT,
        "it reads catalog format {format}, and this command writes format {FORMAT}; \
         use a command and a component of the same release"
    );

    let mut memory = read_memory(memory)?;
    let old_address = u32::from_le_bytes(*address_field);
    let address = match old_address {
        UNPACKED => u32::try_from(memory.minimum * u64::from(PAGE))?,
        reused => reused,
    };
    let length = u32::try_from(catalog.len())?;
    *address_field = address.to_le_bytes();
    *length_field = length.to_le_bytes();
    let end = address.checked_add(length).context("the catalog does not fit in its memory")?;
    memory.minimum = end.div_ceil(PAGE).into();
    segments.retain(|segment| segment.address != Some(old_address));
    segments.push(Segment { address: Some(address), bytes: catalog.to_vec() });

    let data = write_segments(segments);
    let mut output = MODULE_HEADER.to_vec();
    for (id, content) in sections {
        output.push(id);
        match id {
            MEMORY => MemorySection::new().memory(memory).encode(&mut output),
            DATA_COUNT => DataCountSection { count: data.len() }.encode(&mut output),
            DATA => data.encode(&mut output),
            _ => content.encode(&mut output),
        }
    }
    Ok(Some(output))
}

/// The three fields after the first marker. A catalog comes last, so its text cannot be taken for one.
fn find_slot(segments: &mut [Segment]) -> Option<&mut [[u8; 4]; 3]> {
    segments.iter_mut().find_map(|segment| {
        let start = memchr::memmem::find(&segment.bytes, &MARKER)? + MARKER.len();
        segment.bytes[start..].as_chunks_mut().0.first_chunk_mut()
    })
}

/// Modules and components frame their sections alike: an id, a size and the content.
fn sections(body: &[u8]) -> Result<Vec<(u8, &[u8])>> {
    let mut reader = BinaryReader::new(body, 0);
    let mut sections = Vec::new();
    while !reader.eof() {
        let id = reader.read_u8()?;
        let content = reader.read_var_u32().and_then(|size| reader.read_bytes(size as usize));
        sections.push((id, content.context("it is cut short or damaged")?));
    }
    Ok(sections)
}

fn read_memory(section: &[u8]) -> Result<MemoryType> {
    let memories = MemorySectionReader::new(BinaryReader::new(section, 0))?;
    match memories.into_iter().collect::<Result<Vec<_>, _>>()?[..] {
        [memory] if !memory.memory64 && memory.maximum.is_none() => Ok(MemoryType {
            minimum: memory.initial.min(u32::MAX.into()),
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        }),
        _ => bail!("it should have one 32-bit memory with no maximum"),
    }
}

fn read_segments(section: &[u8]) -> Result<Vec<Segment>> {
    let mut segments = Vec::new();
    for data in DataSectionReader::new(BinaryReader::new(section, 0))? {
        let data = data?;
        let address = match data.kind {
            DataKind::Passive => None,
            DataKind::Active { offset_expr, .. } => match offset_expr.get_operators_reader().read()? {
                Operator::I32Const { value } => Some(value.cast_unsigned()),
                _ => bail!("its data should be at fixed addresses"),
            },
        };
        segments.push(Segment { address, bytes: data.data.to_vec() });
    }
    Ok(segments)
}

fn write_segments(segments: Vec<Segment>) -> DataSection {
    let mut section = DataSection::new();
    for Segment { address, bytes } in segments {
        match address {
            Some(address) => section.active(0, &ConstExpr::i32_const(address.cast_signed()), bytes),
            None => section.passive(bytes),
        };
    }
    section
}
