use berth_workloads::{
    documents,
    kinds::{self, Audience},
};
use serde_json::Value;

#[test]
fn the_charts_roles_cover_each_kind_for_its_audience_alone() {
    let files =
        [include_str!("../../../../deploy/rbac/people.yaml"), include_str!("../../../../deploy/rbac/server.yaml")];
    let roles = documents::read(&files.join("---\n")).unwrap();
    let has = |list: &Value, item: &str| list.as_array().unwrap().iter().any(|one| one == item);
    for kind in kinds::ALL {
        let may = |role: &str, verb: &str| {
            let role = roles.iter().find(|one| one.value["metadata"]["name"] == role).unwrap();
            role.value["rules"].as_array().unwrap().iter().any(|rule| {
                has(&rule["apiGroups"], kind.resource.group())
                    && has(&rule["resources"], kind.resource.plural)
                    && has(&rule["verbs"], verb)
            })
        };
        let is_for_users = kind.audience == Audience::Users;
        assert_eq!(may("berth-server", "watch"), is_for_users, "watch {}", kind.resource.plural);
        for verb in ["get", "list", "create", "update", "patch", "delete"] {
            let reads = matches!(verb, "get" | "list");
            assert_eq!(
                ["berth-viewer", "berth-user", "berth-admin"].map(|role| may(role, verb)),
                [is_for_users && reads, is_for_users, true],
                "{verb} {}",
                kind.resource.plural,
            );
        }
    }
}
