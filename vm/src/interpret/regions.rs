//! The work of the instructions that use regions.

use goesc_runtime::heap::RegionId;
use goesc_runtime::{Address, Type};

use super::operands::Site;
use super::{Cpu, Exit};

#[inline(always)]
pub(crate) fn open(cpu: &mut Cpu, region: u64) -> u64 {
    if region == 0 { cpu.machine.open_region(cpu.fp).0.into() } else { region }
}

#[inline(always)]
pub(crate) unsafe fn reset(cpu: &mut Cpu, region: u64) {
    // SAFETY: the analysis puts in a loop's region only what dies with the iteration.
    unsafe { cpu.machine.env.heap.reset_region(RegionId(region as u32)) }
}

#[inline(always)]
pub(crate) fn divert(cpu: &mut Cpu, region: u64) {
    cpu.machine.env.heap.divert(RegionId(region as u32));
}

#[inline(always)]
pub(crate) fn new(cpu: &mut Cpu, region: u64, ty: Type, site: Site) -> Result<Address, Exit> {
    let row = cpu.row(site);
    let object = cpu.machine.env.heap.new_object_in(RegionId(region as u32), ty, row);
    cpu.check(object)
}
