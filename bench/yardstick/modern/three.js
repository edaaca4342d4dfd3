const {
  AnimationClip,
  AnimationMixer,
  Box3,
  Euler,
  Frustum,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  Quaternion,
  QuaternionKeyframeTrack,
  Raycaster,
  Scene,
  SphereGeometry,
  Vector2,
  Vector3,
} = THREE;
const scene = new Scene(),
  geometry = new SphereGeometry(1, 12, 8),
  material = new MeshBasicMaterial();
const tracks = times(20, (i) => {
  let parent = new Group();
  parent.name = `arm${i}`;
  parent.position.set(below(200) / 10 - 10, below(200) / 10 - 10, -below(200) / 10);
  scene.add(parent);
  for (let joint = 0; joint < 6; joint++) {
    const mesh = new Mesh(geometry, material);
    mesh.position.set(1.5, 0.25, 0);
    mesh.rotation.set(below(100) / 100, below(100) / 100, 0);
    parent.add(mesh);
    parent = mesh;
  }
  return new QuaternionKeyframeTrack(
    `arm${i}.quaternion`,
    [0, 1, 2],
    [0, 1, 2].flatMap((key) =>
      new Quaternion().setFromEuler(new Euler(key, (key * i) / 9, 0)).toArray(),
    ),
  );
});
const mixer = new AnimationMixer(scene),
  camera = new PerspectiveCamera(50, 16 / 9, 0.1, 100),
  raycaster = new Raycaster();
mixer.clipAction(new AnimationClip("wave", 2, tracks)).play();
camera.position.set(0, 0, 15);
camera.updateMatrixWorld();
const job = () =>
  times(8, (frame) => {
    mixer.setTime(frame / 6);
    scene.updateMatrixWorld();
    const frustum = new Frustum().setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    const visible = [];
    scene.traverse((object) => {
      if (object.isMesh && frustum.intersectsObject(object)) visible.push(object);
    });
    const hits = [-0.2, 0.03, 0.2].flatMap((x) => {
      raycaster.setFromCamera(new Vector2(x, frame / 30 - 0.15), camera);
      return raycaster.intersectObjects(visible, false);
    });
    return `${visible.length} ${new Box3().setFromObject(scene).getSize(new Vector3()).length().toFixed(3)} ${hits.map(({ distance }) => distance.toFixed(3))}`;
  }).join("\n");
