function a = pyml_branch(slot, test, a, b)
  % Note which way a test of the user's code went, and how near it came to going the other way.
  % core/matlab/branches.py names the tests. A slot is for true; the one after it is for false.
  persistent times mismatches residual total order visited work limit kept
  wrong = others = 0;
  count = 1;
  switch test
    case 0
      d = 1e308;
    case {1, 2, 3, 4, 5, 6}
      switch test
        case 1, holds = a < b;
        case 2, holds = a <= b;
        case 3, holds = a > b;
        case 4, holds = a >= b;
        case 5, holds = a == b;
        case 6, holds = a ~= b;
      end
      if isscalar(holds) && isreal(a) && isreal(b)
        d = double(a) - double(b);
        a = holds;
        slot += ~holds;
      else
        note_elements(slot, holds, difference(a, b));
        a = holds;
        return
      end
    case 7
      d = 1e308;
      if isscalar(a) && isnumeric(a) && isreal(a)
        d = double(a);
      end
      if a
      else
        slot += 1;
      end
    case 8
      note_elements(slot, a, []);
      return
    case 9
      kept{slot} = a;
      return
    case {10, 11, 12, 13, 14, 15}
      note_against(slot, test, kept{b}, a);
      return
    case 16
      note_against(slot, 10, a, char(b));
      return
    case {17, 18}
      if isreal(a) && ~issparse(a)
        d = double(a);
        if test == 18
          d = 1 - builtin('abs', d);
        end
        d += 1e-9;  % past what rounding alone would do
        note_elements(slot, d < 0, d);
      end
      return
    case 19
      d = 1e308;
      a = {};
    case -1  % a note from a subfunction
      d = a;
      count = b(1);
      wrong = b(2);
      others = b(3);
    case -2  % start a batch with `slot` slots
      mlock();
      times = order = mismatches = residual = total = builtin('zeros', 1, slot);
      kept = builtin('cell', 1, slot);
      visited = work = 0;
      limit = a;
      return
    case -3  % hand over what a call did, and forget it
      at = order(1:visited);
      a = [0, at; work, times(at); 0, mismatches(at); 0, residual(at); 0, total(at)];
      times(at) = total(at) = visited = work = 0;
      return
    case -4  % end a batch
      limit = 1e308;
      return
  end
  if ++work > limit
    builtin('error', 'pyml:too-long', 'the call is too long to trace');
  end
  if ~times(slot)
    order(++visited) = slot;
    mismatches(slot) = wrong;
    residual(slot) = d;
  elseif wrong < mismatches(slot) || (wrong == mismatches(slot) && d^2 < residual(slot)^2)
    mismatches(slot) = wrong;
    residual(slot) = d;
  end
  times(slot) += count;
  total(slot) += d * (1 - 2 * (d < 0)) + others;
end

function d = difference(a, b)
  % Empty where there is none to be had, or it would fill a sparse matrix.
  d = [];
  if (isreal(a) || isnumeric(a)) && (isreal(b) || isnumeric(b)) && ~issparse(a) && ~issparse(b)
    d = double(a) - double(b);
    if ~isreal(d)
      d = builtin('abs', d);
    end
  end
end

function note_elements(slot, holds, d)
  if ~islogical(holds)
    return
  end
  counts = builtin('nnz', holds);
  counts(2) = builtin('numel', holds) - counts;
  for side = builtin('find', counts)
    own = 1e308;
    if ~isempty(d)
      own = d(holds == (side == 1));
    end
    sizes = builtin('abs', own(:));
    [least, at] = builtin('min', sizes);
    pyml_branch(slot + side - 1, -1, own(at), [counts(side), 0, builtin('sum', sizes) - least]);
  end
end

function note_against(slot, test, a, b)
  if iscell(b) && ~iscell(a)
    for at = 1:builtin('min', builtin('numel', b), 24)
      note_against(slot, test, a, b{at});
    end
  elseif iscell(a) && ~iscell(b)
    for at = 1:builtin('min', builtin('numel', a), 24)
      note_against(slot, test, a{at}, b);
    end
  elseif ~(isreal(a) && isreal(b)) || issparse(a) || issparse(b) || ischar(a) ~= ischar(b)
    return
  elseif test == 12
    if isscalar(a) || isscalar(b) || size_equal(a, b)
      d = double(a) - double(b);
      note_elements(slot, d < 0, d);
    end
  elseif test == 11 && ~ischar(a) && builtin('numel', a) * builtin('numel', b) < 1e5
    d = double(a(:)) - double(b(:)).';
    note_elements(slot, d == 0, d);
  elseif test ~= 11 || ischar(a)
    note_sameness(slot, test, double(a(:)), double(b(:)), ischar(a));
  end
end

function note_sameness(slot, test, a, b, is_text)
  % Whether b is a, or its start, its end or a part of it. The lengths must fit first.
  spare = builtin('numel', a) - builtin('numel', b);
  if spare < 0 || (spare && test <= 11)
    pyml_branch(slot + 1, -1, spare, [1, 1e6, 0]);
    return
  end
  if ~is_text && ~spare && any(builtin('numel', a) == [2, 3])
    % So few numbers are likely to hang together, and have to be moved at once.
    d = builtin('norm', a - b);
    pyml_branch(slot + (d ~= 0), -1, d, [1, 0, 0]);
    return
  end
  shifts = {0, 0, 0, 0, spare, 0:builtin('min', spare, 200)}{test - 9};
  places = (1:builtin('numel', b)).' + shifts;
  d = builtin('reshape', a(places), builtin('size', places)) - b;
  [wrong, best] = builtin('min', builtin('sum', d ~= 0, 1));
  d = [d(d(:, best) ~= 0, best); 0];
  pyml_branch(slot + (wrong > 0), -1, d(1), [1, wrong, 0]);
end
