// Paper birds among pillars. Murmuration flies them and three.js draws them, on one device and from one buffer.

import { Simulation } from "murmuration";
import { cross, instanceIndex, positionGeometry, sin, storage, TWO_PI, varying, vec3 } from "three/tsl";
import * as THREE from "three/webgpu";

const PILLARS = [0, 1, 2, 3, 4, 5, 6].map((index) => {
  const [x, z] = [60 + 27 * Math.cos(0.9 * index), 60 + 27 * Math.sin(0.9 * index)];
  return { shape: "capsule", from: [x, 0, z], to: [x, 20 + ((7 * index) % 13), z], radius: 2.5 };
});

const flock = await Simulation.create({
  dt: 1 / 30,
  steps_per_second: 30,
  world: { size: [120, 42, 120], edges: "open", walls: { margin: 10, weight: 4 }, centre_pull: 0.12 },
  obstacles: PILLARS,
  species: {
    bird: {
      count: 2500,
      speed: { min: 8, max: 14 },
      vision: { nearest: 7 },
      separation: { radius: 2.6, weight: 9, falloff: "spring" },
      alignment: { weight: 3.5 },
      cohesion: { weight: 0.8 },
      look: { shape: "bird", length: 1.1 },
    },
  },
  look: { colour_by: "heading" },
});
await flock.run(150);

const canvas = document.querySelector("canvas");
const renderer = await new THREE.WebGPURenderer({ canvas, device: flock.device, antialias: true }).init();
renderer.shadowMap.enabled = true;

// three.js makes no buffer for an attribute that has one already. A population that can change may replace ours.
const { buffer, count } = flock.poses();
const attribute = new THREE.StorageInstancedBufferAttribute(4 * count, 4);
renderer.backend.get(attribute).buffer = buffer;
const poses = storage(attribute, "vec4", 4 * count).toReadOnly();
const [place, forward, up, colour] = [0, 1, 2, 3].map((part) => poses.element(instanceIndex.mul(4).add(part)));

// Two wings and a keel, with the nose at +z.
const corners = [0, 0, 0.5, -0.8, 0, -0.3, 0, 0, -0.3, 0, 0, 0.5, 0, 0, -0.3, 0.8, 0, -0.3, 0, 0, 0.5, 0, -0.2, -0.5, 0, 0, -0.3];
const paper = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(corners, 3));
const { x, y, z } = positionGeometry;
const flap = sin(forward.w.mul(TWO_PI)).mul(up.w).mul(0.7).add(0.2);
const offset = cross(up.xyz, forward.xyz).mul(x).add(up.xyz.mul(x.abs().mul(flap).add(y))).add(forward.xyz.mul(z));
const material = new THREE.MeshStandardNodeMaterial({ side: THREE.DoubleSide, flatShading: true });
material.positionNode = place.xyz.add(offset.mul(place.w));
material.colorNode = varying(colour.rgb).mul(0.75).add(vec3(0.2));
const birds = Object.assign(new THREE.Mesh(paper, material), { count, frustumCulled: false, castShadow: true });

const scene = Object.assign(new THREE.Scene(), { background: new THREE.Color("#dfe6ec"), fog: new THREE.Fog("#dfe6ec", 90, 260) });
const stone = new THREE.MeshStandardMaterial({ color: "#d9cbb6" });
const ground = new THREE.Mesh(new THREE.PlaneGeometry(900, 900).rotateX(-Math.PI / 2), stone);
const pillars = PILLARS.map(({ to: [x, height, z], radius }) =>
  new THREE.Mesh(new THREE.CylinderGeometry(radius, radius, height), stone).translateX(x).translateY(height / 2).translateZ(z),
);
for (const solid of [ground, ...pillars]) Object.assign(solid, { castShadow: solid !== ground, receiveShadow: true });
const sun = Object.assign(new THREE.DirectionalLight("#fff1dc", 2.6), { castShadow: true });
sun.position.set(-10, 110, 110);
sun.target.position.set(60, 0, 60);
sun.shadow.mapSize.setScalar(2048);
sun.shadow.normalBias = 0.2;
Object.assign(sun.shadow.camera, { left: -80, right: 80, top: 80, bottom: -80 });
scene.add(birds, ground, ...pillars, sun, sun.target, new THREE.HemisphereLight("#cfe0ff", "#b09a7c", 1.5));

const camera = new THREE.PerspectiveCamera(40, 1, 1, 600);
camera.position.set(75, 34, 155);
camera.lookAt(60, 15, 60);

// The birds keep away from the line under the pointer.
const sight = new THREE.Raycaster();
canvas.onpointermove = ({ clientX, clientY }) => {
  sight.setFromCamera({ x: (2 * clientX) / innerWidth - 1, y: 1 - (2 * clientY) / innerHeight }, camera);
  flock.push({ position: sight.ray.origin.toArray(), axis: sight.ray.direction.toArray(), radius: 10, weight: 12 });
};
canvas.onpointerleave = () => flock.push(null);

onresize = () => {
  renderer.setDrawingBufferSize(innerWidth, innerHeight, devicePixelRatio);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
};
onresize();

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  flock.advance(timer.update().getDelta());
  flock.poses();
  renderer.render(scene, camera);
});

// For the console.
Object.assign(window, { flock, renderer, camera });
