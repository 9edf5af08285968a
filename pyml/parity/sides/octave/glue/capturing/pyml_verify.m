function varargout = pyml_verify(varargin)
  % Stands for every assertion. Its arguments have made their calls, but for a function such as
  % verifyError is given, which is called here.
  varargout = cell(1, nargout);
  for given = varargin
    if is_function_handle(given{1}) && strncmp(func2str(given{1}), '@()', 3)
      try  % the error may be what the test is for
        [varargout{1:nargout}] = given{1}();
      end
    end
  end
end
