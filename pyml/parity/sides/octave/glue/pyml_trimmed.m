function results = pyml_trimmed(results, compared)
  % Structs with [] for each object or handle in a field that is not compared. To take one apart
  % can cost more than the call that made it. A struct that lacks a compared field is left whole.
  for at = builtin('find', builtin('cellfun', 'isclass', results, 'struct'))
    result = results{at};
    if builtin('isscalar', result) && builtin('all', builtin('isfield', result, compared))
      for [item, name] = builtin('rmfield', result, compared)
        if builtin('isobject', item) || builtin('is_function_handle', item)
          results{at}.(name) = [];
        end
      end
    end
  end
end
