! Each kind of loop, through Flang.
!
! RUN: %check_loops -O0 -O1 -O2 '-O3 %avx2' '-O2 -fopenmp' '-O3 -g -ffast-math %avx2'

module shapes
  implicit none
  integer, volatile :: size = 101, sink
  real :: x(200, 7), y(200, 7)
contains
  subroutine counted(n)
    integer, intent(in) :: n
    integer :: i, j
    ! LOOP: counts == (1, 7) and function == "shapes::counted" and not innermost
    do j = 1, sink
      ! LOOP: counts == (7, 7 * 101) and (flops, bytes) == (2 * 707, 12 * 707) and around == line - 2
      do i = 1, n
        y(i, j) = y(i, j) + 3 * x(i, j)
      end do
    end do
    ! LOOP: counts == (1, 34)
    do i = n, 1, -3
      sink = i
    end do
    ! LOOP: counts == (1, 10)
    do i = 1, n
      if (i == size - 91) exit
      if (mod(i, 2) == 0) cycle
      sink = i
    end do
    ! LOOP: counts == (0, 0)
    do i = n, size - 1
      sink = i
    end do
  end subroutine

  subroutine uncounted(n)
    integer, intent(in) :: n
    integer :: i
    i = 0
    ! LOOP: counts == (1, 101)
    do while (i < n)
      i = i + 1
      if (i == 3) cycle
      sink = i
    end do
    ! LOOP: counts == (1, 102)
    do
      i = i - 1
      if (i < 0) exit
      sink = i
    end do
    ! LOOP: counts == (1, 7)
    do
      if (i > size - 91) exit
      i = i + 2
      sink = i
    end do
  end subroutine

  subroutine nested()
    integer :: i, j
    i = 0
    j = 0
    ! LOOP: counts == (1, 10)
    do while (i < size - 91)
      ! LOOP: counts == (9, 18)
      do while (j < 2 * i)
        j = j + 1
        sink = j
      end do
      i = i + 1
    end do
    ! LOOP: counts == (1, 11)
    named: do
      if (i > 0) then
        i = i - 1
        sink = i
      else
        exit named
      end if
    end do named
    ! LOOP: counts == (None, None) and "merged the two" in uncounted_reason
    do
      do
        j = j + 1
        sink = j
        if (mod(j, 3) == 0) exit
      end do
      if (j > size) exit
    end do
    ! LOOP: counts == (None, None)
    do
      do while (i < j)
        i = i + 1
        sink = i
      end do
      j = j + 2
      if (j > 2 * size) exit
    end do
    ! LOOP: [(x["entries"], x["iterations"]) for x in rows] == [(1, 7), (7, 1400)]
    y = x * 2 + y
  end subroutine

  subroutine whole(a, b, n)
    integer, intent(in) :: n
    real :: a(n), b(n)
    integer :: i
    ! LOOP: counts == (1, 101) and flops == 101
    if (sink >= 0) a = a * b
    sink = 0
    ! LOOP: counts == (1, 101)
    do concurrent (i = 1:n)
      b(i) = b(i) + 2
    end do
  end subroutine
end module

subroutine shared(a, n)
  integer :: n, i, j
  real :: a(200, 7)
  !$omp parallel do num_threads(2)
  do j = 1, 7
    ! LOOP: counts == (7, 707) and function == "shared" and around in (line - 2, line - 3)
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
end subroutine

program demo
  use shapes
  integer :: i
  sink = 7
  call counted(size + 0)
  call uncounted(size + 0)
  call whole(x, y, size + 0)
  call shared(x, size + 0)
  call nested()
  call inner()
  ! LOOP: counts == (1, 101) and function == "demo"
  do i = 1, size
    sink = i
  end do
  print *, x(1, 1), y(1, 1)
contains
  subroutine inner()
    integer :: k
    ! LOOP: counts == (1, 101) and function == "inner"
    do k = 1, size
      sink = k
    end do
  end subroutine
end program
