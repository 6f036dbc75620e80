//! Questions to objects on the accessibility bus. An error, or no answer in time, is `None`.

use crate::NodeId;
use crate::accessibility::DEADLINE;
use atspi::{CoordType, Role, StateSet};
use futures_util::future::join_all;
use lea_core::{Point, Rect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::connection::Builder;
use zbus::{Connection, DynamicType, Message, OwnedObjectPath, OwnedVariant, Type};

const NULL_PATH: &str = "/org/a11y/atspi/null";

pub type Reference = (String, OwnedObjectPath);

pub struct Bus(Connection);

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub bus: &'a Bus,
    pub id: &'a NodeId,
}

/// A program's name on the bus, then an object's path, which starts with the first slash.
pub(super) fn node_id((program, path): Reference) -> Option<NodeId> {
    (path.as_str() != NULL_PATH).then(|| NodeId(format!("{program}{}", path.as_str()).into()))
}

pub(super) fn parts(id: &NodeId) -> (&str, &str) {
    id.0.split_at(id.0.find('/').unwrap_or(0))
}

impl Bus {
    /// `announced` is the address that the display gives. As in toolkits, it wins over the session's.
    pub async fn connect(announced: Option<String>) -> Option<Self> {
        let asked = async {
            let session = Builder::session().method_timeout(DEADLINE).build().await.ok()?;
            let name = Some("org.a11y.Bus");
            session.call_method(name, "/org/a11y/bus", name, "GetAddress", &()).await.ok()?.body().deserialize().ok()
        };
        let open = async |address: Option<String>| {
            Builder::address(address.filter(|address| !address.is_empty())?.as_str())
                .method_timeout(DEADLINE)
                .build()
                .await
                .ok()
                .map(Self)
        };
        for known in [std::env::var("AT_SPI_BUS_ADDRESS").ok(), announced] {
            if let Some(bus) = open(known).await {
                return Some(bus);
            }
        }
        open(asked.await).await
    }

    /// The root objects of one process. No program is asked anything, so a frozen one delays nobody.
    pub async fn programs(&self, process: u32) -> Vec<NodeId> {
        let registry = NodeId("org.a11y.atspi.Registry/org/a11y/atspi/accessible/root".into());
        let programs = self.object(&registry).children().await;
        let is_wanted = async |program: NodeId| {
            let (name, method) = (Some("org.freedesktop.DBus"), "GetConnectionUnixProcessID");
            let reply = self.0.call_method(name, "/org/freedesktop/DBus", name, method, &parts(&program).0).await;
            (reply.ok()?.body().deserialize::<u32>().ok()? == process).then_some(program)
        };
        join_all(programs.into_iter().map(is_wanted)).await.into_iter().flatten().collect()
    }

    pub fn object<'a>(&'a self, id: &'a NodeId) -> Object<'a> {
        Object { bus: self, id }
    }
}

impl Object<'_> {
    /// `method` is as `Text.GetText`.
    pub async fn call<T: DeserializeOwned + Type>(
        self,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<T> {
        let (interface, method) = method.split_once('.')?;
        self.send(&format!("org.a11y.atspi.{interface}"), method, body).await?.body().deserialize().ok()
    }

    pub async fn property<T: TryFrom<OwnedVariant>>(self, property: &str) -> Option<T> {
        let (interface, property) = property.split_once('.')?;
        let body = (format!("org.a11y.atspi.{interface}"), property);
        let reply = self.send("org.freedesktop.DBus.Properties", "Get", &body).await?;
        reply.body().deserialize::<OwnedVariant>().ok()?.try_into().ok()
    }

    async fn send(self, interface: &str, method: &str, body: &(impl Serialize + DynamicType)) -> Option<Message> {
        let (program, path) = parts(self.id);
        self.bus.0.call_method(Some(program), path, Some(interface), method, body).await.ok()
    }

    pub async fn name(self) -> String {
        self.property("Accessible.Name").await.unwrap_or_default()
    }

    /// A role that is newer than the `atspi` crate is `Unknown`.
    pub async fn role(self) -> Option<Role> {
        Some(self.call::<u32>("Accessible.GetRole", &()).await?.try_into().unwrap_or(Role::Unknown))
    }

    pub async fn states(self) -> Option<StateSet> {
        Some(state_set(&self.call::<Vec<u32>>("Accessible.GetState", &()).await?))
    }

    pub async fn extents(self, from: CoordType) -> Option<Rect> {
        let (x, y, width, height): (i32, i32, i32, i32) = self.call("Component.GetExtents", &(from as u32)).await?;
        // Toolkits put what is hidden at the ends of the integers.
        let is_sane = [x, y, width, height].iter().all(|length| length.unsigned_abs() < 1 << 24);
        is_sane.then(|| Rect::new(x, y, width.max(0), height.max(0)))
    }

    /// Whether it is drawn at this point of its window.
    pub async fn is_at(self, point: Point) -> bool {
        self.call("Component.Contains", &(point.x, point.y, CoordType::Window as u32)).await.unwrap_or(false)
    }

    pub async fn child_count(self) -> usize {
        self.property::<i32>("Accessible.ChildCount").await.and_then(|count| count.try_into().ok()).unwrap_or(0)
    }

    /// Count them first: a spreadsheet has two billion, and would set about listing them.
    pub async fn children(self) -> Vec<NodeId> {
        let children: Vec<Reference> = self.call("Accessible.GetChildren", &()).await.unwrap_or_default();
        children.into_iter().filter_map(node_id).collect()
    }

    pub async fn parent(self) -> Option<NodeId> {
        node_id(self.property("Accessible.Parent").await?)
    }
}

/// From its halves, the low one first. States that are newer than the `atspi` crate are left out.
fn state_set(halves: &[u32]) -> StateSet {
    let bits = halves.iter().take(2).rev().fold(0, |bits, half| bits << 32 | u64::from(*half));
    StateSet::from_bits(bits).unwrap_or_else(|error| StateSet::new(error.truncate()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use atspi::State;

    #[test]
    fn an_unknown_state_hides_none_of_the_others() {
        assert_eq!(state_set(&[1 << 4, 1 << 11 | 1 << 30]), StateSet::new(State::Checked | State::ReadOnly));
    }
}
