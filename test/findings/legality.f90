! Fortran's nests get an interchange or a directive only where it is legal.
!
! RUN: gfortran -O2 -g %avx2 -shared -fPIC %s -o %t.gcc
! RUN: loopreport static %t.gcc --format json | %marked %s gcc

subroutine skewed(a, n)
  integer :: n, i, j
  real :: a(n, n)
  do i = 2, n
    do j = 1, n - 1 ! NEVER: interchange|innermost GIVES: transposed
      a(i, j) = a(i, j) + a(i - 1, j + 1)
    end do
  end do
end subroutine

subroutine along(a, n)
  integer :: n, i, j
  real :: a(n, n)
  do i = 1, n
    do j = 2, n ! GIVES: interchange this loop with the loop over `i`
      a(i, j) = a(i, j) + a(i, j - 1)
    end do
  end do
end subroutine

subroutine rows(a, work, n)
  integer :: n, i, j
  real :: a(n, n), work(n)
  do i = 1, n
    do j = 1, n ! NEVER: interchange|innermost|tiles GIVES: block over.*`work`
      work(j) = a(i, j)
    end do
    call transform(work, n)
    do j = 1, n ! NEVER: interchange|innermost|tiles
      a(i, j) = work(j)
    end do
  end do
end subroutine

real function shifted(a, lag, n)
  integer :: n, lag, i
  real :: a(*)
  shifted = 0
  do i = 1, n ! NEVER: omp simd|ivdep
    shifted = shifted + a(i)
    a(i + lag) = 2 * a(i)
  end do
end function
