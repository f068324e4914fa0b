package gltf

import (
	"fmt"
	"strconv"

	"github.com/hindsight/hindsight/sim/geom"
)

// jointSet is four joints for each vertex, and their weights.
type jointSet struct{ joints, weights *Array }

func jointsName(set int) string  { return "JOINTS_" + strconv.Itoa(set) }
func weightsName(set int) string { return "WEIGHTS_" + strconv.Itoa(set) }

// jointSets counts the pairs of JOINTS_n and WEIGHTS_n.
func (a attributes) jointSets() int {
	for set := 0; ; set++ {
		_, hasJoints := a[jointsName(set)]
		_, hasWeights := a[weightsName(set)]
		if !hasJoints || !hasWeights {
			return set
		}
	}
}

func (f *File) jointSets(p *Part, vertices Natural) ([]jointSet, error) {
	sets := make([]jointSet, p.Attributes.jointSets())
	for i := range sets {
		joints, err := f.attribute(p, jointsName(i))
		if err != nil {
			return nil, err
		}
		weights, err := f.attribute(p, weightsName(i))
		if err != nil {
			return nil, err
		}
		if min(joints.Count, weights.Count) < vertices {
			return nil, fmt.Errorf("%s or %s has fewer than the mesh's %d vertices", jointsName(i), weightsName(i), vertices)
		}
		sets[i] = jointSet{joints, weights}
	}
	return sets, nil
}

// jointTransforms returns, for each joint of skin n, the transform from the
// mesh to the scene: its inverse bind matrix, and then the joint's own place.
func (f *File) jointTransforms(n Natural) ([]Affine, error) {
	if transforms, ok := f.skins[n]; ok {
		return transforms, nil
	}
	s, err := pick(f.Skins, n, "skin")
	if err != nil {
		return nil, err
	}
	var inverseBinds *Array
	if s.InverseBindMatrices != nil {
		inverseBinds, err = f.Array(*s.InverseBindMatrices, "MAT4")
		if err != nil {
			return nil, err
		}
		if inverseBinds.Count < Natural(len(s.Joints)) {
			return nil, fmt.Errorf("skin %d has %d joints but %d inverse bind matrices", n, len(s.Joints), inverseBinds.Count)
		}
	}
	transforms := make([]Affine, len(s.Joints))
	for i, joint := range s.Joints {
		transforms[i], err = f.world(joint, 0)
		if err != nil {
			return nil, fmt.Errorf("skin %d: %w", n, err)
		}
		if inverseBinds != nil {
			transforms[i] = transforms[i].Around(inverseBinds.Matrix(Natural(i)))
		}
	}
	f.skins[n] = transforms
	return transforms, nil
}

// Matrix returns element i of an array of 4 × 4 matrices.
func (a *Array) Matrix(i Natural) Affine {
	column := func(c Natural) geom.Vec3 {
		return geom.Vec3{X: a.Number(i, 4*c), Y: a.Number(i, 4*c+1), Z: a.Number(i, 4*c+2)}
	}
	return Affine{column(0), column(1), column(2), column(3)}
}

// blendJoints returns the weighted mean of the transforms of a vertex's joints.
func blendJoints(joints []Affine, sets []jointSet, vertex Natural) (Affine, error) {
	var usual [4]Influence
	influences, err := appendInfluences(usual[:0], len(joints), sets, vertex)
	var blend Affine
	for _, in := range influences {
		blend = blend.AddScaled(joints[in.Joint], in.Share)
	}
	return blend, err
}

// appendInfluences divides by the sum of the weights, which rounding leaves a little off 1.
// A vertex with no weight follows its first joint.
func appendInfluences(dst []Influence, joints int, sets []jointSet, vertex Natural) ([]Influence, error) {
	var total float64
	for _, set := range sets {
		for k := range Natural(4) {
			total += set.weights.Number(vertex, k)
		}
	}
	for i, set := range sets {
		for k := range Natural(4) {
			var share float64
			switch {
			case total != 0:
				share = set.weights.Number(vertex, k) / total
			case i == 0 && k == 0:
				share = 1
			}
			if share == 0 {
				continue
			}
			joint := set.joints.Number(vertex, k)
			if !(joint >= 0 && joint < float64(joints)) {
				return nil, fmt.Errorf("a vertex follows joint %.0f, but its skin has %d", joint, joints)
			}
			dst = append(dst, Influence{int(joint), share})
		}
	}
	return dst, nil
}
