// What the key solver minimises: straying from the targets, roughness, skew and contact. docs/fitting.md has the terms.
#pragma once

#include <Eigen/SparseCholesky>

#include "sartor/fit/key_solver.hpp"
#include "sartor/fit/table_kernels.hpp"

namespace sartor {

// Its variables are a key table's values: each vertex's shift from its target, in each column.
class KeyEnergy {
 public:
  using Vector = Eigen::VectorXf;

  explicit KeyEnergy(const KeyProblem& problem);

  const KeyTable& cloth_at(const Vector& shifts);
  // `firmness` scales their stiffness.
  void set_contacts(std::vector<KeyContact> contacts, float firmness);
  // Contacts hold only near where they were found, so each vertex is also drawn to where `shifts` has it, by its area
  // over `reach` squared. A rest shape that is to be kept is drawn back to its target instead.
  void tether(const Vector& shifts, float reach);
  // Brings the preconditioner up to date with the contacts.
  void refactor();

  double evaluate(const Vector& shifts, Vector& gradient);
  // Multiplies by an estimate of the Hessian's inverse.
  void precondition(Vector& vector);

 private:
  using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  void choose_blends();
  void multiply(const float* in, const Matrix& matrix, int depth, float* out, bool adds = false) const;
  void quadratic_gradient(const Vector& shifts, Vector& gradient);
  double add_skew(Vector& gradient);
  double add_contacts(Vector& gradient);

  const KeyProblem& problem_;
  KeyTable cloth_;
  Vector detail_;   // Targets less guides.
  Vector freedom_;  // 0 where a key is to stay out of a region, and else 1; or empty.
  Vector centres_,
      gradient_at_zero_;  // The shifts that pull and tether together draw to, and the quadratic terms' gradient.

  // The blends over which all but contact is summed.
  Matrix blends_from_columns_, columns_from_blends_, gram_, inverse_gram_;
  std::vector<float> blend_weights_;
  float rest_boost_ = 1;  // The rest shape is stiffer than the keys, so its contacts must be too.

  Neighbours links_;
  std::vector<float> areas_, pulls_, membranes_, plates_, ones_;
  std::vector<CutTriangle> triangles_;
  std::vector<KeyContact> contacts_;
  std::vector<float> depths_;

  Eigen::SparseMatrix<double> stiffness_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors_;
  Eigen::SparseMatrix<float, Eigen::RowMajor> lower_, upper_;
  Vector inverse_diagonal_;

  Vector rough_, astray_, bent_, force_;
  Buffer<float> blended_, blended_gradient_, packed_;
};

}  // namespace sartor
