! gfortran gives the test of a vector loop no line. ONLY-THESE
!
! RUN: %check_static 'gfortran -g -O2 -c' 'gfortran -g -O3 %avx2 -c'

subroutine relax(a, b, n, m)
  integer :: n, m, i, j
  real :: a(n, m), b(n, m)
  ! LOOP: function == "relax" and not innermost
  do j = 1, m
    ! LOOP: around == line - 3 and streams == {"unit": 2}
    ! LOOP: vectorized == ("-O3" in build) and compiler.startswith("GNU Fortran")
    do i = 1, n
      a(i, j) = a(i, j) + 2 * b(i, j)
    end do
  end do
end subroutine

subroutine whole(a, b, n)
  integer :: n
  real :: a(n), b(n)
  ! LOOP: streams == {"unit": 2}
  a = a * b
end subroutine
