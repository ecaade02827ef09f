//! Puts a compiled catalog into the gateway component.
//!
//! The gateway's data holds a slot: `MARKER`, then the catalog format that it reads, the catalog's
//! address and its length, as little-endian `u32`. The catalog becomes one more data segment, in pages
//! added to the end of the initial memory. The names that the linker gives to a component's parts
//! are left out, since no host reads them. Every other section is copied as it is.

use anyhow::{Context, Result, bail, ensure};
use porthole_catalog::{FORMAT, HEAP_PAGES, MARKER};
use wasm_encoder::{
    ConstExpr, DataCountSection, DataSection, Encode, MemorySection, MemoryType, SectionId,
};
use wasmparser::{BinaryReader, DataKind, DataSectionReader, MemorySectionReader, Operator};

const PAGE: u32 = 65536;
/// The address and the length in a gateway that has no catalog yet.
const UNPACKED: u32 = u32::MAX;
const MEMORY: u8 = SectionId::Memory as u8;
const DATA: u8 = SectionId::Data as u8;
const DATA_COUNT: u8 = SectionId::DataCount as u8;
/// A component's section that holds a core module.
const CORE_MODULE: u8 = 1;
const CUSTOM: u8 = SectionId::Custom as u8;
/// How the custom section of those names starts.
const NAMES: &[u8] = b"\x0ecomponent-name";
const COMPONENT_HEADER: &[u8] = b"\0asm\x0d\0\x01\0";
const MODULE_HEADER: &[u8] = &wasm_encoder::Module::HEADER;

struct Segment {
    /// `None` for a passive segment.
    address: Option<u32>,
    bytes: Vec<u8>,
}

/// The component with `catalog` in the place of any that it had.
pub fn embed(component: &[u8], catalog: &[u8]) -> Result<Vec<u8>> {
    let body = component
        .strip_prefix(COMPONENT_HEADER)
        .context("it is not a WebAssembly component")?;
    let mut output = COMPONENT_HEADER.to_vec();
    let mut found = false;
    for (id, content) in sections(body)? {
        if id == CUSTOM && content.starts_with(NAMES) {
            continue;
        }
        let packed = if id == CORE_MODULE && !found {
            embed_in_module(content, catalog)?
        } else {
            None
        };
        found |= packed.is_some();
        output.push(id);
        packed.as_deref().unwrap_or(content).encode(&mut output);
    }
    ensure!(
        found,
        "it is not a Porthole gateway: it has no place for a catalog"
    );
    Ok(output)
}

/// `None` if the module has no slot.
fn embed_in_module(module: &[u8], catalog: &[u8]) -> Result<Option<Vec<u8>>> {
    let sections = sections(
        module
            .strip_prefix(MODULE_HEADER)
            .context("it is damaged")?,
    )?;
    let section = |wanted| {
        sections
            .iter()
            .find(|(id, _)| *id == wanted)
            .map(|(_, content)| *content)
    };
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
    let end = address
        .checked_add(length)
        .context("the catalog does not fit in its memory")?;
    memory.minimum = (end.div_ceil(PAGE) + HEAP_PAGES).into();
    segments.retain(|segment| segment.address != Some(old_address));
    segments.push(Segment {
        address: Some(address),
        bytes: catalog.to_vec(),
    });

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
        let content = reader
            .read_var_u32()
            .and_then(|size| reader.read_bytes(size as usize));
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
            DataKind::Active { offset_expr, .. } => {
                match offset_expr.get_operators_reader().read()? {
                    Operator::I32Const { value } => Some(value.cast_unsigned()),
                    _ => bail!("its data should be at fixed addresses"),
                }
            }
        };
        segments.push(Segment {
            address,
            bytes: data.data.to_vec(),
        });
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

#[cfg(test)]
mod tests {
    use wasmparser::{Parser, Payload};

    use super::*;

    const SLOT: usize = 1029;

    /// A component whose second module has a slot, in two pages of memory.
    fn gateway(marker: &[u8], format: u32) -> Vec<u8> {
        let mut memory = MemorySection::new();
        memory.memory(MemoryType {
            minimum: 2,
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        });
        let mut data = DataSection::new();
        let slot = [b"other", marker, &format.to_le_bytes(), &[0xff; 8], b"more"].concat();
        data.passive(*b"passive")
            .active(0, &ConstExpr::i32_const(1024), slot);
        let mut module = wasm_encoder::Module::new();
        module
            .section(&memory)
            .section(&DataCountSection { count: 2 })
            .section(&data);

        let mut component = COMPONENT_HEADER.to_vec();
        for module in [MODULE_HEADER, module.as_slice()] {
            component.push(CORE_MODULE);
            module.encode(&mut component);
        }
        component
    }

    /// What a new instance would find through its slot.
    fn catalog_of(component: &[u8]) -> Vec<u8> {
        wasmparser::validate(component).unwrap();
        let mut memory = Vec::new();
        for payload in Parser::new(0).parse_all(component) {
            match payload.unwrap() {
                Payload::MemorySection(section) => {
                    memory = vec![
                        0;
                        section.into_iter().next().unwrap().unwrap().initial as usize
                            * PAGE as usize
                    ];
                }
                Payload::DataSection(section) => {
                    for data in section.into_iter().map(Result::unwrap) {
                        if let DataKind::Active { offset_expr, .. } = data.kind
                            && let Ok(Operator::I32Const { value }) =
                                offset_expr.get_operators_reader().read()
                        {
                            memory[value as usize..][..data.data.len()].copy_from_slice(data.data);
                        }
                    }
                }
                _ => {}
            }
        }
        let field = |index: usize| {
            u32::from_le_bytes(memory[SLOT + MARKER.len()..].as_chunks().0[index]) as usize
        };
        assert!(
            field(1) >= 2 * PAGE as usize,
            "the catalog is in the gateway's own pages"
        );
        memory[field(1)..][..field(2)].to_vec()
    }

    fn refusal(component: &[u8]) -> String {
        embed(component, b"catalog").unwrap_err().to_string()
    }

    #[test]
    fn the_slot_leads_to_the_catalog_at_any_size() {
        for length in [1, 65_535, 65_536, 65_537, 300_000] {
            let catalog: Vec<u8> = (0..length).map(|index| (index % 251 + 1) as u8).collect();
            assert!(
                catalog_of(&embed(&gateway(&MARKER, FORMAT), &catalog).unwrap()) == catalog,
                "{length}"
            );
        }
    }

    #[test]
    fn packing_again_leaves_no_trace_of_the_old_catalog() {
        let bare = gateway(&MARKER, FORMAT);
        let old = embed(&bare, &MARKER.repeat(20_000)).unwrap();
        assert_eq!(embed(&old, b"new").unwrap(), embed(&bare, b"new").unwrap());
    }

    #[test]
    fn the_names_of_parts_are_left_out_and_other_custom_sections_kept() {
        let with_section = |name: &str| {
            let mut component = gateway(&MARKER, FORMAT);
            component.push(CUSTOM);
            let (name, data) = (name.into(), b"\0\x01\0".into());
            wasm_encoder::CustomSection { name, data }.encode(&mut component);
            embed(&component, b"catalog").unwrap()
        };
        let plain = embed(&gateway(&MARKER, FORMAT), b"catalog").unwrap();
        assert_eq!(with_section("component-name"), plain);
        assert!(with_section("licence").len() > plain.len());
    }

    #[test]
    fn refuses_what_is_no_gateway_of_this_format() {
        assert!(refusal(b"version = 1").contains("not a WebAssembly component"));
        assert!(refusal(MODULE_HEADER).contains("not a WebAssembly component"));
        assert!(refusal(&gateway(b"something else..", FORMAT)).contains("not a Porthole gateway"));
        assert!(refusal(&gateway(&MARKER, 99)).contains("catalog format 99"));
    }

    #[test]
    fn refuses_a_component_that_was_cut_short() {
        let whole = gateway(&MARKER, FORMAT);
        assert!((0..whole.len()).all(|length| embed(&whole[..length], b"catalog").is_err()));
    }

    #[test]
    fn a_damaged_component_causes_no_panic() {
        let mut random = fastrand::Rng::with_seed(7);
        let refused = (0..5000).filter(|_| {
            let mut damaged = gateway(&MARKER, FORMAT);
            let at = random.usize(..damaged.len());
            damaged[at] = random.u8(..);
            embed(&damaged, b"catalog").is_err()
        });
        assert!(refused.count() > 0);
    }
}
