//! The program binary. It holds no bitstream: its hash is the ROM's, so the runtime programs
//! nothing.

use object::write::{Error, Object};
use object::{Architecture, BinaryFormat, Endianness, SectionKind};

use crate::host::autodiscovery::Device;

pub fn aocx(device: &Device) -> Result<Vec<u8>, Error> {
    // The runtime reads only 32-bit ELF, and ignores the machine.
    let mut file = Object::new(BinaryFormat::Elf, Architecture::I386, Endianness::Little);
    let sections = [
        ("board", &device.board),
        ("rand_hash", &device.hash),
        ("autodiscovery", &device.to_text()),
    ];
    for (name, text) in sections {
        let section =
            file.add_section(Vec::new(), format!(".acl.{name}").into(), SectionKind::Other);
        file.append_section_data(section, text.as_bytes(), 1);
    }
    file.write()
}
