function object = pyml_restored(saved)
  % The object that pyml_saved.m made a struct of. It fails if the class would now give another.
  name = saved.label{1};
  try
    assert(all(cellfun(@isvarname, strsplit(name, '.'))), 'that is not the name of a class');
    object = made(saved);
    if numfields(saved.contents.derived)  % read from a spare, as a get method may change its object
      derived = pyml_saved(made(saved), true).contents.derived;
      assert(is_near(derived, saved.contents.derived), 'a constant or dependent property differs');
    end
  catch problem
    if strcmp(problem.identifier, 'pyml:unrestored')  % of an object within this one
      rethrow(problem);
    end
    error('pyml:unrestored', ['a captured object of class %s cannot be restored (%s). Put the ' ...
                          'class in ''path'', and run ''pyml capture'' again'], name, problem.message);
  end
end

function object = made(saved)
  [name, kind] = saved.label{1:2};
  state = pyml_built(saved.contents.state);
  is_old = strcmp(kind, 'old');
  if is_old  % each parent is a field with the name of its class
    names = __fieldnames__(state);
    items = struct2cell(state);
    is_parent = strcmp(names, cellfun(@class, items, 'UniformOutput', false)) & cellfun(@isobject, items);
    pyml_restoring('fields', [{rmfield(state, names(is_parent))}; items(is_parent)]);
  end
  pyml_restoring('on', true);
  unwind_protect
    object = eval([name '()']);
    if ~is_old
      methods_ = pyml_stored(object);
      assert(isequal(__fieldnames__(methods_), __fieldnames__(state)), 'its properties have changed');
      for [method, field] = methods_
        object = feval(method, object, field, state.(field));
      end
    end
  unwind_protect_cleanup
    pyml_restoring('on', false);
    pyml_restoring('fields', {});
  end_unwind_protect
end

function near = is_near(a, b)
  % Loosely, since the state is nudged when rounding is measured.
  if isstruct(a) && isstruct(b)
    near = is_near(struct2cell(a), struct2cell(b));
  elseif iscell(a) && iscell(b)
    near = size_equal(a, b) && all(cellfun(@is_near, a(:), b(:)));
  elseif isfloat(a) && isfloat(b) && size_equal(a, b)
    finite = isfinite(a);
    gap = norm(a(finite)(:) - b(finite)(:), Inf);
    near = isequal(finite, isfinite(b)) && gap <= 1e-4 * norm(a(finite)(:), Inf) + 1e-9;
  else
    near = is_function_handle(a) || isobject(a) || isequaln(a, b);
  end
end
