// ViennaCL's conjugate gradients, on a chain of 200 springs.
#define CL_TARGET_OPENCL_VERSION 120
#define VIENNACL_WITH_OPENCL
#include <iostream>
#include <map>
#include <vector>
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/cg.hpp>

int main()
{
    const unsigned size = 200;
    std::vector<std::map<unsigned, float>> rows(size);
    for (unsigned i = 0; i < size; i++) {
        rows[i][i] = 3;
        if (i)
            rows[i][i - 1] = rows[i - 1][i] = -1;
    }
    viennacl::compressed_matrix<float> matrix;
    viennacl::copy(rows, matrix);
    viennacl::vector<float> load = viennacl::scalar_vector<float>(size, 1);
    viennacl::vector<float> answer = viennacl::linalg::solve(matrix, load, viennacl::linalg::cg_tag(1e-6, 50));
    std::cout << viennacl::linalg::norm_2(answer) << std::endl;
}
