function [methods_, derived] = pyml_stored(object)
  % For each property in which a classdef object keeps a value, the method that reaches it (see
  % restorable.py); and the public properties that are constant, or that a get method computes.
  [methods_, derived] = deal(struct(), {});
  shown = builtin('properties', class(object));
  waiting = {meta.class.fromName(class(object))};
  while ~isempty(waiting)
    about = waiting{1};
    waiting = [waiting(2:end), about.SuperclassList(:)'];
    if strcmp(about.Name, 'handle')
      continue
    end
    method = ['pyml_own_' regexprep(about.Name, '.*\.', '')];
    defined = cellfun(@(each) strcmp(each.DefiningClass.Name, about.Name), about.MethodList);
    names = cellfun(@(each) each.Name, about.MethodList(defined), 'UniformOutput', false);
    % The destructor of a copy would release what the driver's object still holds.
    if ~any(strcmp(names, method)) || any(strcmp(names, 'delete'))
      error('its class %s is not one whose objects pyml can make', about.Name);
    end
    for each = about.PropertyList(:)'
      own = each{1};
      if strcmp(own.DefiningClass.Name, about.Name)
        if ~own.Dependent && ~own.Constant
          methods_.(own.Name) = method;
        end
        if (own.Constant || ~isempty(own.GetMethod)) && any(strcmp(shown, own.Name))
          derived{end + 1} = own.Name;
        end
      end
    end
  end
  methods_ = orderfields(methods_);
  derived = sort(derived);
end
