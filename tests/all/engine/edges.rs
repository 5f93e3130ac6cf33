//! Edges that differ from axis to axis. The random scenarios of `properties` hold their steps against the reference.

use murmuration::{Scenario, glam::Vec3, scenario::Edges};

use crate::support::*;

fn channel(edges: &str) -> Scenario {
    scenario(&format!("world = {{ size = [100, 60], edges = {edges} }}\nspecies.boid.count = 0"))
}

#[test]
fn each_axis_keeps_to_its_own_kind() {
    let corner = flat_state(&[[99.0, 59.0, 3.0, 4.0]]);
    for (edges, [x, y], [vx, vy]) in [
        ("['wrap', 'bounce']", [2.0, 57.0], [3.0, -4.0]),
        ("['bounce', 'open']", [98.0, 63.0], [-3.0, 4.0]),
        ("['Open', 'WRAP']", [102.0, 3.0], [3.0, 4.0]),
    ] {
        let boid = state_of(&run_from(&channel(edges), &corner, 1)).boids[0];
        assert_eq!((boid.position, boid.velocity), (Vec3::new(x, y, 0.0), Vec3::new(vx, vy, 0.0)), "{edges}");
    }
}

#[test]
fn a_list_reads_back_and_gives_way_to_one_kind() {
    let mixed = channel("['wrap', 'bounce']");
    assert_mentions(&mixed.to_toml(), &[r#"edges = ["wrap", "bounce"]"#]);
    assert_eq!(scenario(&mixed.to_toml()), mixed);
    assert_eq!(changed(&mixed, &["world.edges=open"]), channel("'open'"));
    assert_eq!(changed(&mixed, &["world.edges.1=wrap"]), channel("'wrap'"));

    let mut assigned = mixed;
    assigned.world.edges = Edges::Open.into();
    assert_eq!(scenario(&assigned.to_toml()), channel("'open'"));
    for wrong in ["['wrap']", "['wrap', 'open', 'open']", "['wrap', 'mixed']", "'mixed'", "[['wrap'], 'open']", "[]"] {
        let error = assigned.with(&[format!("world.edges={wrong}").parse().unwrap()]).unwrap_err();
        assert_mentions(&error.to_string(), &["world.edges", "wrap, bounce, open"]);
    }
}

#[test]
fn metrics_and_unwrapping_cross_only_the_seams() {
    let folder = Folder::new();
    folder.write("channel.toml", channel("['wrap', 'bounce']").to_toml());
    folder.write("two.csv", "x,y,vx,vy\n1,1,-40,0\n98,59,0,0\n");
    folder.murmur("run channel.toml --init two.csv --steps 3 --metrics m.csv --trajectory t.xyz --unwrap");
    let nearest: f32 = folder.read("m.csv").lines().nth(1).unwrap().split(',').nth(9).unwrap().parse().unwrap();
    assert!((nearest - 3_f32.hypot(58.0)).abs() < 1e-4, "{nearest}");
    assert_mentions(&folder.read("t.xyz"), &[r#"pbc="T F F""#, "H -119.0 1.0"]);
}

#[test]
fn a_wall_holds_in_a_channel_that_is_open_at_its_ends() {
    let walled = changed(
        &channel("['open', 'bounce']"),
        &[
            "species.boid={ count = 300, speed = { min = 45, max = 45 }, start = { centre = [-40, 30], size = [20, 50] } }",
            "obstacles=[{ shape = 'box', centre = [-100, 30], size = [1, 200] }]",
        ],
    );
    let boids = state_of(&run(&walled, 12)).boids;
    assert!(boids.iter().all(|boid| boid.position.x > -100.0 && (0.0..=60.0).contains(&boid.position.y)));
    assert!(boids.iter().any(|boid| boid.position.x > 200.0));
}
