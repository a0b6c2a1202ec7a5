//! Dynamic resource allocation: the devices that drivers publish, and the claims that ask for them.

mod claim;
mod functions;
mod selector;
mod slice;
mod table;

pub use self::{
    claim::{
        Allocated, Allocation, Allocations, Constraint, DeviceClaim, DeviceClass, DeviceRequest, Exactly, PodClaim,
        ResourceClaim, ResourceClaimTemplate,
    },
    selector::{Selector, SelectorFault},
    slice::{Attribute, Device, DeviceTaint, DeviceTaintRule, Reach, ResourceSlice},
};
